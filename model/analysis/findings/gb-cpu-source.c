#include "model/analysis/findings/gb-cpu-source.h"

#include <glib/gi18n.h>

#include "model/analysis/findings/gb-hot-path.h"
#include "model/tables/gb-table-precise.h"
#include "model/tables/gb-table-sampled.h"

#define UNNAMED "?"

const GbCpuSource *
gb_cpu_source_choose (const GbTrace *trace)
{
  static const GbCpuSource sources[] = {
    { &gb_table_sampled, "Process", "Process Name", "Weight (in view)", "Stack", "By Process and Stack",
      "By Process Name and Stack" },
    { &gb_table_precise, "New Process", "New Process Name", "CPU Usage (in view)", NULL,
      "Utilization by Process and Thread", "Utilization by Process and Thread" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (gb_table_is_recorded (sources[i].table, trace))
      return &sources[i];
  return NULL;
}

GbScope
gb_cpu_source_get_scope (const GbCpuSource *source, GbRange range)
{
  return (GbScope){ source->table, range, .skips_idle = TRUE };
}

const char *
gb_cpu_source_add_code (const GbCpuSource *source, GbRuleRun *run, const GbScope *scope, GbFinding *finding)
{
  if (source->stack == NULL)
    return "";

  g_autoptr (GbRanking) functions = gb_ranking_new (run, scope, "Module", "Function", source->amount);
  GbRank hot = gb_hot_path_find (run, scope, source->stack, source->amount);
  GbRank top = gb_ranking_get (functions, 0);
  const char *module = gb_say_name (run, top.key);
  const char *function = gb_say_name (run, top.subkey);
  gboolean is_named = *function != '\0' && !g_str_equal (function, UNNAMED);
  const char *code = is_named ? gb_say (run, "%s!%s", module, function) : module;
  double share = gb_ratio (top.total, functions->all.total);

  gb_frames_append (run, hot.key, finding->stack);
  finding->stack_label = gb_say (run, _ ("Stack of %s of the Time"),
                                 gb_say_percent (run, gb_ratio (hot.total, functions->all.total)));
  if (*code == '\0' || g_str_equal (code, UNNAMED))
    return "";
  gb_finding_add_text (finding, "busiest_code", N_ ("Busiest code"), code);
  gb_finding_add_percent (finding, "busiest_code_percent", N_ ("Its share"), share);
  return gb_say (
    run, " %s",
    gb_say (run,
            is_named ? _ ("The busiest function is %s, with %s.") : _ ("The busiest module is %s, with %s."),
            code, gb_say_percent (run, share)));
}
