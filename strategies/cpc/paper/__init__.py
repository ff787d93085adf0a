"""The features, learners and experiment of Wang and Chen, "Learning to Predict the Cost-Per-Click"."""
