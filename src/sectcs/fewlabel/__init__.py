"""The default classifier: raw text and a few labels in, one linear model out."""
