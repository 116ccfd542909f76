titration:
  title: Dose titration
  description: A dose titration.
  files:
    proposals/dose-titration.json:
      profile: ChangeProposalBundle
      title: Dose titration
      description: Doubles lisinopril.
