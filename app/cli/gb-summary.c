#include "app/cli/gb-summary.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-pivot-output.h"
#include "model/base/gb-text.h"
#include "model/profile/gb-library.h"
#include "model/table/gb-table-registry.h"

static gboolean
summarize (GbTrace *trace, gpointer user_data, GError **error)
{
  static const GbLimits limits = { GB_NO_LIMIT, 10, 1, 0.03 };
  const GbTable *table = gb_tables_list ()[0];
  g_autoptr (GbLibrary) library = gb_library_new ();

  for (const GbTable *const *other = gb_tables_list ();
       *other != NULL && !gb_table_is_recorded (table, trace); other++)
    if (gb_table_is_recorded (*other, trace))
      table = *other;

  g_autoptr (GbPlan) plan = gb_plan_new (gb_library_find (library, table, NULL, NULL, NULL), table);

  if (!gb_pivot_output_answer (trace, plan, gb_trace_get_info (trace)->recorded, GB_OUTPUT_TEXT, &limits,
                               error))
    return FALSE;
  if (gb_trace_get_info (trace)->simulated)
    printf ("\n%s\n", _ ("This recording is simulated."));
  return TRUE;
}

gboolean
gb_summary_print (const char *path, GError **error)
{
  g_autoptr (GString) heading = g_string_new (NULL);

  gb_text_append_printable (heading, path);
  printf ("\n%s\n\n", heading->str);
  return gb_cli_with_trace (path, summarize, NULL, error);
}
