/* Tells waits for locks from waits for work. No event says which a wait is; docs/waits.md has the signs. */
#pragma once

#include "model/table/gb-rows.h"

/* The columns are thread, waker, start, end, stack, ready_stack, reason and sign. */
GbRows *gb_lock_waits_derive (const GbTable *table, GbTrace *trace, const char *parameters,
                              GCancellable *cancellable, GError **error);
