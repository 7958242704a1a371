"""Array functions that the estimators share."""
