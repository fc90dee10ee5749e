/* A list of functions with their amounts, which draws only the rows in sight.
 * Signals: "moved" when the user has put the cursor on a row; "activated" by Enter or a double click. */
#pragma once

#include "model/session/gb-function-list.h"
#include "widgets/controls/gb-ui.h"

#define GB_TYPE_FUNCTION_ROWS (gb_function_rows_get_type ())
G_DECLARE_FINAL_TYPE (GbFunctionRows, gb_function_rows, GB, FUNCTION_ROWS, GtkBox)

/* Without @has_self it has only inclusive amounts, and a single click activates a row. */
GbFunctionRows *gb_function_rows_new (const char *title, gboolean has_self);

/* Lists those of @functions that have @sought in their names, with the cursor on @chosen. Each may be NULL.
 * @view must live until the next call. */
void gb_function_rows_show (GbFunctionRows *self, const GbFunctionView *view, const GArray *functions,
                            const char *sought, const char *chosen);

/* As Enter does: the cursor's row, or else the first, if there is any. */
void gb_function_rows_activate (GbFunctionRows *self);
/* NULL if the cursor is on no row. */
const char *gb_function_rows_get_cursor (GbFunctionRows *self);

/* An amount as @view's lists show it. */
char *gb_function_view_format (const GbFunctionView *view, double amount);

/* Whether its least height shows all of its rows. */
gboolean gb_function_rows_is_short (GbFunctionRows *self);
