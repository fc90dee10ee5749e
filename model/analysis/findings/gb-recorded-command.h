#pragma once

/* The command that `record` ran, which a mark names. A recording has the whole machine, and its user asked
 * about that command. */

#include "model/trace/gb-trace.h"

/* The mark goes on with the program and its id: "Command: python3 (1234)". */
#define GB_COMMAND_MARK "Command: "

/* The titles of its process and of those that it started, as a set. It is empty if there is no such mark. */
GHashTable *gb_recorded_command_list_processes (GbTrace *trace, GError **error);
