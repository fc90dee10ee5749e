/* A text view for SQL, which colours it and can underline a mistake. */
#pragma once

#include <gtk/gtk.h>

#include "model/sql/gb-sql-mistake.h"

#define GB_TYPE_SQL_EDITOR (gb_sql_editor_get_type ())
G_DECLARE_FINAL_TYPE (GbSqlEditor, gb_sql_editor, GB, SQL_EDITOR, GtkTextView)

GbSqlEditor *gb_sql_editor_new (void);
char *gb_sql_editor_get_text (GbSqlEditor *self);
/* It can be undone. */
void gb_sql_editor_set_text (GbSqlEditor *self, const char *sql);
/* Puts the cursor there. The mark goes with the next edit. */
void gb_sql_editor_mark (GbSqlEditor *self, GbSqlPlace place);
