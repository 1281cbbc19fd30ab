"""The data sets, splits and transformers of scikit-learn."""
