/* The schema and the provider name that a TraceLogging event carries. */
#pragma once

#include "import/events/gb-schema-set.h"

/* NULL if the schema is damaged or too large. @name is set if that much could be read. */
const GbFieldLayout *gb_tracelogging_read_schema (GbSchemaSet *set, const GbEventKind *kind,
                                                  const char **name);
const char *gb_tracelogging_read_provider (GbSchemaSet *set, const GbEventKind *kind);
