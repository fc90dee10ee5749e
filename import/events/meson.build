events_sources = files()
events_needs = []
