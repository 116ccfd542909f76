from tests.review.suite import Applying, Deleting, Reviewing


class TestOnTheSandbox(Reviewing, Applying, Deleting):
    pass
