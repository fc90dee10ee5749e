#include "app/cli/gb-row-counts.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "model/base/gb-error.h"
#include "model/base/gb-grid.h"
#include "model/engine/gb-slice.h"
#include "model/table/gb-format.h"
#include "model/table/gb-table-registry.h"

guint32 *
gb_row_counts_new (GbTrace *trace, GError **error)
{
  g_autoptr (GArray) counts = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      g_autoptr (GError) fault = NULL;
      guint32 count = 0;

      if (((*table)->presets == NULL || gb_table_is_recorded (*table, trace)) &&
          !gb_table_count_rows (*table, trace, &count, &fault) &&
          !g_error_matches (fault, GB_ERROR, GB_ERROR_DEFINITION))
        {
          g_propagate_error (error, g_steal_pointer (&fault));
          return NULL;
        }
      /* A faulty definition spoils no other table. */
      if (fault != NULL)
        gb_cli_complain (fault->message);
      g_array_append_val (counts, count);
    }
  return g_array_steal (counts, NULL);
}

char *
gb_row_counts_describe (const GbTrace *trace, const GbTable *table, guint32 n_rows)
{
  g_autofree char *count = gb_format_count (n_rows);

  if (!gb_table_is_recorded (table, trace))
    return gb_table_explain_absence (table, trace);
  if (table->parameters_help != NULL)
    return g_strdup_printf (_ ("%s: made on request"), table->name);
  return g_strdup_printf (ngettext ("%s: %s row", "%s: %s rows", n_rows), table->name, count);
}

void
gb_row_counts_print (const GbTrace *trace, const guint32 *counts)
{
  g_autoptr (GbGrid) absent = gb_grid_new (2);
  gboolean is_any_absent = FALSE;

  printf ("\n%s\n", _ ("Tables:"));
  for (const GbTable *const *table = gb_tables_list (); *table != NULL; table++)
    {
      const char *command = gb_table_get_record_command (*table, trace);
      g_autofree char *text = gb_row_counts_describe (trace, *table, counts[table - gb_tables_list ()]);

      if (gb_table_is_recorded (*table, trace))
        printf ("  %s\n", text);
      else if (command != NULL)
        {
          gb_grid_add_all (absent, (*table)->name, command, NULL);
          is_any_absent = TRUE;
        }
    }
  if (!is_any_absent)
    return;
  printf ("\n%s\n", _ ("Not recorded in this trace, and how to record them:"));
  gb_grid_print (absent, "  ");
}
