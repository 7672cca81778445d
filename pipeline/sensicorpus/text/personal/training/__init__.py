"""The tagger's recipe. Needs torch and Faker."""
