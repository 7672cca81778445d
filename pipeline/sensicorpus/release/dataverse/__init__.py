"""Publish a release to Dataverse, and fetch one from it."""
