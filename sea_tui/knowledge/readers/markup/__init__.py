"""Turns a tree of HTML elements into blocks. Every format with markup is read by way of one."""
