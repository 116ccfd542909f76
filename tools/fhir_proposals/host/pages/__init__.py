"""The pages for reviewers, rendered on the server. They work without their one small script."""
