#include "import/formats/procmon/gb-pml-dumps.h"

static gboolean
runs_program (const GbPmlTasks *tasks, guint32 process, const GbMinidump *dump)
{
  const char *program = gb_pml_get_file_name (g_array_index (dump->modules, GbDumpModule, 0).path);

  return g_ascii_strcasecmp (
           gb_text_pool_get (tasks->builder->texts, gb_pml_tasks_get (tasks, process)->name), program) == 0;
}

/* Gives the dump's modules to processes of its program: with @is_same_run, to those with its process id; else
 * to each that has no modules. */
static guint
map_modules (const GbMinidump *dump, const GbPmlTasks *tasks, GbPmlImages *images, gboolean is_same_run)
{
  guint n_processes = 0;

  for (guint32 process = 0; process < tasks->processes->len; process++)
    {
      if (!runs_program (tasks, process, dump) ||
          (is_same_run ? gb_pml_tasks_get (tasks, process)->pid != dump->pid
                       : gb_pml_images_has_any (images, process)))
        continue;
      n_processes++;
      for (guint i = 0; i < dump->modules->len; i++)
        {
          const GbDumpModule *module = &g_array_index (dump->modules, GbDumpModule, i);
          GbPmlMapping mapping = { module->base, module->size_bytes, module->path, module->time_date_stamp };

          gb_pml_images_add (images, process, &mapping, GB_NULL);
        }
    }
  return n_processes;
}

void
gb_pml_apply_dump (const GbMinidump *dump, const GbPmlTasks *tasks, GbPmlImages *images,
                   GbDefectCounts *defect_counts)
{
  for (guint i = 0; i < dump->modules->len; i++)
    gb_pml_images_identify (images, &g_array_index (dump->modules, GbDumpModule, i));
  gb_defect_counts_add_unplaced (defect_counts, GB_DEFECT_BAD_DUMP, dump->n_damaged_modules);
  if (map_modules (dump, tasks, images, TRUE) == 0)
    gb_defect_counts_add_unplaced (defect_counts,
                                   map_modules (dump, tasks, images, FALSE) > 0
                                     ? GB_DEFECT_DUMP_OF_OTHER_RUN
                                     : GB_DEFECT_DUMP_OF_OTHER_PROCESS,
                                   1);
}
