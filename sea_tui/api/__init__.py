"""What a user can do. The command line, the screens and `import sea_tui` are skins on this."""
