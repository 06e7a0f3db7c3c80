"""The process that carries out an audit, and the means to launch it."""
