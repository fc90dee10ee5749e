#pragma once

#include "model/table/gb-table.h"

extern const GbTable gb_table_generic_events;
extern const GbTable gb_table_kernel_events;

/* Defines compute_@name, for a table that has the kinds of events and a column of Generic Events. */
/* clang-format off */
#define GB_LIKE_EVENTS(name, column) \
  static void compute_##name (GbBatch *batch, gint64 *cells) \
  { gb_table_find_column (&gb_table_generic_events, column, NULL)->compute (batch, cells); }
/* clang-format on */

/* For a table whose rows are events, and whose Details show their payload. */
extern const GbFieldRoles gb_event_payload_roles;
