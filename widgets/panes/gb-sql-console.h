/* The pane in which queries are written and run. A result goes to a tab; the editor follows the current tab's
 * query unless it holds a draft. Its actions are "sql.*". */
#pragma once

#include <gtk/gtk.h>

#include "model/session/gb-workspace.h"

#define GB_TYPE_SQL_CONSOLE (gb_sql_console_get_type ())
G_DECLARE_FINAL_TYPE (GbSqlConsole, gb_sql_console, GB, SQL_CONSOLE, GtkBox)

GtkWidget *gb_sql_console_new (GbWorkspace *workspace);
/* NULL if the editor is empty. */
char *gb_sql_console_get_text (GbSqlConsole *self);
/* Puts @sql in the editor without running it, unless that holds a draft already. */
void gb_sql_console_offer_draft (GbSqlConsole *self, const char *sql);
