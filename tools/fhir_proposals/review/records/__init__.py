"""What a review keeps on the server: the proposal, its Task, decisions and the audit trail."""
