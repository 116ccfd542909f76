changeset-1:
  title: Propose, never write
  actors: [author]
  sentence: >-
    An Author SHALL express its changes as a valid ChangeProposalBundle, and SHALL NOT send it to
    the Store's base URL or write to the chart in any other way.
  reason: Only the endpoint tells a stored transaction from an executed one.

changeset-2:
  title: One patient
  actors: [author, review-host]
  sentence: >-
    A proposal SHALL concern at most one patient, counting the subjects of its targets as the Store
    has them. A Review host SHALL check this and not assume it.
  reason: >-
    A PATCH or DELETE does not show whose record it is, and a reviewer has one patient in mind.

changeset-3:
  title: Pin what was read
  actors: [author]
  sentence: >-
    A pin SHALL be the meta.versionId of the version that the Author reasoned about. An Author SHALL
    NOT move a pin without reading the new version and reconsidering the change.
  reason: A pin that is refreshed blindly hides the very drift that it exists to reveal.

changeset-4:
  title: Read back what was stored
  actors: [author, review-host]
  sentence: >-
    Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or
    altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.
  reason: Servers strip versions from references and round decimals, without saying so.

changeset-5:
  title: Say when AI took part
  actors: [author, executor]
  sentence: >-
    An Author SHOULD put the label AIAST in the proposal's meta.security if AI took part in it. The
    Executor SHALL give AIAST as a reason in the Provenance of a proposal that has the label. They
    SHALL NOT use the code where no AI took part.
  reason: >-
    Readers of the chart need to find what a model drafted, and a label on everything would tell
    them nothing.

changeset-6:
  title: One concern, built by code
  actors: [author]
  sentence: >-
    A proposal SHOULD deal with one concern, and its entries SHOULD be built by code, from typed
    tools, rather than written by a model.
  reason: >-
    Small proposals are read properly, and code knows the identifiers, profiles and dependencies
    that a model guesses at.

patch-1:
  title: One meaning for a patch
  actors: [review-host, executor]
  sentence: >-
    A patch SHALL be evaluated as this guide specifies: its operations in order, on its target
    alone, failing if a path selects too few elements or too many.
  reason: The view and the write agree only if both read the patch in the same way.

patch-2:
  title: Leave the rest alone
  actors: [review-host, executor]
  sentence: >-
    Applying a patch SHALL leave everything that it does not name exactly as it was. Replacing a
    primitive's value SHALL keep its id and extensions, unless the new value brings its own.
  reason: >-
    FHIR is silent on a primitive's extensions, and dropping one is a change that nobody proposed.

patch-3:
  title: Select by meaning
  actors: [author]
  sentence: >-
    A path SHOULD pick a list item by a predicate that identifies it, rather than by its position.
  reason: A predicate tells the reviewer which item is meant, and fails if that becomes unclear.

patch-4:
  title: Keep the words true
  actors: [author, review-host]
  sentence: >-
    A patch that changes a structured value SHOULD also change any text that repeats it, such as
    Dosage.text. A Review host SHOULD warn when such a text still gives the old value.
  reason: A pharmacy label may be printed from the text, whatever the number says.
