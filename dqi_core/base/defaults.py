"""What is used when the user has not chosen: the paper's two models, blended evenly."""

GBDT = "frame-gbdt"
NEURAL = "blstm"
ALPHA = 0.5
