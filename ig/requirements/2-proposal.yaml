changeset-1:
  title: Propose, never write
  actors: [author]
  sentence: >-
    An Author SHALL express its changes as a valid ChangeProposalBundle, and SHALL NOT execute it or
    write to the chart in any other way.
  reason: Review protects nothing that can go round it.

changeset-2:
  title: One patient
  actors: [author, review-host]
  sentence: >-
    A proposal SHALL concern at most one patient. A Review host SHALL check this against the targets
    as the Store has them, and find each record's patient as this guide specifies.
  reason: A PATCH or DELETE does not show whose record it is.

changeset-3:
  title: Pin what was read
  actors: [author]
  sentence: >-
    A pin SHALL be the meta.versionId that the Author reasoned about. An Author SHALL NOT move a pin
    without reconsidering the change against the new version.
  reason: A pin that is refreshed blindly hides drift.

changeset-4:
  title: Read back what was stored
  actors: [author, review-host]
  sentence: >-
    Whoever stores a proposal SHALL read it back and compare digests. If the Store refused or
    altered it, they SHALL store it in a ChangeProposalEnvelope, or give up.
  reason: Servers silently strip versions from references, and round decimals.

changeset-5:
  title: Say when AI took part
  actors: [author, executor]
  sentence: >-
    If AI took part, an Author SHOULD put AIAST in the proposal's meta.security, and the Executor
    SHALL repeat that label as a reason in the Provenance. Otherwise they SHALL NOT use it.
  reason: Readers of the chart need to find what a model drafted.

changeset-6:
  title: One concern, built by code
  actors: [author]
  sentence: >-
    A proposal SHOULD deal with one concern. Its entries SHOULD be built by code, which a model may
    call as typed tools, rather than written by a model.
  reason: Small proposals get read, and a model guesses at identifiers, codes and dependencies.

patch-1:
  title: One meaning for a patch
  actors: [review-host, executor]
  sentence: >-
    A patch SHALL be evaluated on its target alone, as this guide specifies. Every path in the Core
    subset SHALL be evaluated.
  reason: The view and the write must read it in the same way.

patch-2:
  title: Leave the rest alone
  actors: [review-host, executor]
  sentence: >-
    A patch SHALL leave all that it does not name exactly as it was. Replacing a primitive's value
    SHALL keep its id and extensions, unless the new value brings its own, except those that say that
    it has no value. The view SHOULD warn of any that stays on a changed value.
  reason: FHIR leaves this open, and dropping an extension is a change that nobody proposed.

patch-3:
  title: Select by meaning
  actors: [author]
  sentence: A path SHOULD pick a list item by a predicate rather than by its position.
  reason: A predicate says which item is meant, and fails if that becomes unclear.

patch-4:
  title: Keep the words true
  actors: [author, review-host]
  sentence: >-
    A patch that changes a structured value SHOULD also change any text that repeats it, such as
    Dosage.text. A Review host SHOULD warn if it does not.
  reason: A pharmacy label may be printed from the text.
