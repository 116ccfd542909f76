# What the conformance suite cannot prove, and why. `requirements` are left whole to the implementer.
# Of those under `clauses`, only the quoted words are. With `actors`, a reason holds only for those.
# The build fails on a requirement that has no case, no live check and no line here.

- reason: It concerns how a view looks on a screen, and a test sees only the plan.
  requirements: [version-4, view-3, view-4, view-6, view-8, patch-4]
  clauses:
    safety-2: SHALL differ in the visible text of their views
    safety-9: Chart text SHALL be shown as text
    view-7: Each form of the view SHALL show the state and the decisions so far
    view-2: SHOULD flag any that are missing or no longer true
    patch-2: The view SHOULD warn of any that stays on a changed value
    human-1: SHOULD ask for more deliberate confirmation

- reason: It concerns how an Author drafts, which cannot be told from the proposal alone.
  requirements: [changeset-1, changeset-3, changeset-6, patch-3]

- reason: No test drives an Author that stores its proposals and Tasks itself.
  actors: [author]
  requirements: [safety-6, safety-9, changeset-2, changeset-4, changeset-5, review-1, review-2,
                 review-5, version-3, view-2, validation-1, audit-4, authority-5]

- reason: It depends on a local policy or configuration, whose form this guide leaves open.
  requirements: [audit-5, audit-6, authority-4, validation-5]
  clauses:
    safety-3: Whatever it does not allow, or cannot evaluate, SHALL be denied
    validation-3: Policy SHOULD deny changes
    drift-4: policy SHOULD define a duplicate search
    group-2: SHALL refuse a selection that breaks a completeness rule

- reason: It concerns logs, reports, background work or other interfaces, which a test does not see.
  requirements: [human-2, human-4]
  clauses:
    safety-9: Patient data SHALL stay out of logs
    authority-2: SHALL NOT offer an agent any way to approve
    authority-3: A background process SHALL NOT execute a proposal
    authority-5: SHALL NOT store or log a token
    drift-5: It SHOULD plan a waiting proposal again
    review-4: SHOULD record that of any other

- reason: It rests on how people and programs are authenticated, which differs in each deployment.
  requirements: [store-11, store-12, store-13, store-14]

- reason: It concerns how a tool is written and worded, which a scripted client sees only in part.
  requirements: [agent-8, agent-9]
