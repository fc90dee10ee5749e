#pragma once

#include "model/trace/gb-trace.h"

/* What a person wants to know of a recording: label, text, label, text..., translated and NULL-terminated. */
char **gb_trace_list_facts (const GbTrace *trace);
