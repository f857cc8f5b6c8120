"""The pages of `course mark`, and the server behind them."""
