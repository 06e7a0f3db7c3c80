"""Models that take a text and give a text: functions, services, commands and plug-ins."""
