"""Known answers: the cases, and the means by which a method or any other module declares its checks."""
