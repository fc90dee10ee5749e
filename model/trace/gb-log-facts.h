/* What is known of a text log as a whole. For any other recording, all of it is 0. */
#pragma once

#include "model/store/gb-store-writer.h"
#include "model/trace/gb-trace.h"

typedef struct
{
  guint32 year;         /* that the first entry was given; 0 if the log has its own */
  const char *zone;     /* that its times were read in; NULL if they have their own */
  const char *heading;  /* the lines above the first entry */
  const char *settings; /* identifies what the user told the reader */
} GbLogFacts;

void gb_log_facts_write (const GbLogFacts *facts, GbStoreWriter *writer);
/* The texts last as long as @trace. */
gboolean gb_log_facts_load (const GbTrace *trace, GbLogFacts *facts, GError **error);
const GbLogFacts *gb_trace_get_log_facts (const GbTrace *trace);

/* Each is 0 or NULL if the log has its own, or if it was assumed. */
guint32 gb_log_get_given_year (const GbTrace *trace);
const char *gb_log_get_given_zone (const GbTrace *trace);

gboolean gb_log_has_assumptions (const GbTrace *trace);
/* "UTC-08:00", of the first log that lacks its zone; NULL if none does. */
const char *gb_log_get_assumed_zone (const GbTrace *trace);
/* "The log has no year, so 2026 is assumed", translated; in a set, for each log by name. NULL if nothing is.
 */
char *gb_log_describe_assumptions (const GbTrace *trace);
