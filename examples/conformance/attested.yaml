# Requirements that the conformance suite cannot prove, or can prove only in part, and why.
# The build fails on a requirement that has no case, no live check and no line here.

- reason: It concerns what a person is shown or asked, which no interface of this guide exposes.
  requirements: [safety-2, safety-9, patch-4, version-4, view-1, view-2, view-3, view-4, view-5,
                 view-6, view-7, view-8, view-9, drift-7, group-2, human-1]

- reason: It concerns how an Author drafts, which cannot be told from the proposal alone.
  requirements: [changeset-1, changeset-3, changeset-5, changeset-6, patch-3, review-5]

- reason: It depends on a local policy, whose form this guide leaves open.
  requirements: [safety-3, drift-4, drift-5, validation-3, validation-4, audit-5,
                 validation-6, drift-6]

- reason: >-
    It concerns when a Review host checks, stores or refuses. The guide defines no interface through
    which a test could drive a host.
  requirements: [safety-1, safety-5, changeset-2, changeset-4, review-1, review-2, review-3,
                 review-4, version-2, version-3, drift-1, drift-3, validation-1, validation-2,
                 validation-5, group-1, audit-4, human-2, human-3, human-4, review-6,
                 validation-7, authority-6, review-7, review-8, review-9, version-5,
                 operation-1, operation-2, operation-3, operation-4, operation-5, approval-1,
                 approval-2, separate-1]

- reason: >-
    It concerns what an Executor sends and how it recovers. The guide defines no interface through
    which a test could drive one.
  requirements: [safety-6, safety-7, group-3, execution-1, execution-2, execution-3, execution-4,
                 execution-5, execution-6, execution-7, audit-1, audit-2, audit-3, audit-6,
                 execution-8, execution-9, separate-2, separate-3]

- reason: It rests on how people and programs are authenticated, which differs in each deployment.
  requirements: [safety-8, authority-1, authority-2, authority-3, authority-4, authority-5,
                 store-11, store-12, store-13]

- reason: It concerns how a tool is written and worded, which a scripted client sees only in part.
  requirements: [agent-8, agent-9]
