"""The planning bidder. Its estimators, predictors and optimisers all take a batch of games."""
