"""The gateway's log, summed up for a data protection officer."""
