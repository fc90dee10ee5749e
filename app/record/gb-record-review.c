#include "app/record/gb-record-review.h"

#include <glib/gi18n.h>

#include "import/gb-import.h"
#include "import/symbols/gb-symbol-load.h"
#include "model/analysis/health/gb-health.h"
#include "model/base/gb-error.h"
#include "model/table/gb-table-registry.h"

static void
add_line (GString *text, const char *line)
{
  g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", line);
}

static void
list_faults (const GbHealth *health, GString *text)
{
  for (guint i = 0; i < health->observations->len; i++)
    {
      const GbObservation *observation = &g_array_index (health->observations, GbObservation, i);
      /* The usual text on readyings names an option of the recorder, and the user was told of permission. */
      g_autofree char *line = g_str_equal (observation->name, "readyings")
                                ? g_strconcat (observation->title, ".", NULL)
                                : g_strconcat (observation->title, ". ", observation->text, NULL);

      if (observation->grade >= GB_GRADE_CAUTION)
        add_line (text, line);
    }
}

/* Adds how to repeat it, if it must be repeated. */
static gboolean
advise (const GbRecorded *recorded, const GbHealth *health, GString *text)
{
  const GbScenario *scenario = recorded->scenario;
  const gboolean is_linux = gb_trace_get_recorder (health->trace)->is_linux;
  const char *name = scenario == NULL ? NULL : is_linux ? scenario->perf_table : scenario->table;
  const GbTable *table = name != NULL ? gb_tables_find (name, NULL) : NULL;
  const gsize length = text->len;

  if (health->verdict >= GB_VERDICT_DAMAGED)
    add_line (
      text,
      recorded->is_ring
        ? _ ("Data was lost. Record again, with fewer other programs running.")
        : _ ("Data was lost. Record again: into a ring, or to a fast disk that the problem does not use."));
  if (table != NULL && !gb_table_is_recorded (table, health->trace))
    {
      g_autofree char *line = g_strdup_printf (
        scenario->traces_heap ? _ ("It has no %s. Record again, check the program’s name, and start the "
                                   "program after the recording.")
        : scenario->is_boot   ? _ ("It has no %s. Record again, and choose Restart, not Shut Down.")
                              : _ ("It has no %s. Record again, and make the problem happen meanwhile."),
        table->name);

      add_line (text, line);
    }
  else if (scenario != NULL && scenario->needs_load && health->is_idle)
    add_line (
      text,
      _ ("It has missed the high CPU use. Record again, into a ring that stops when CPU use stays high."));
  return text->len > length;
}

GbRecordReview *
gb_record_review (const GbRecorded *recorded, GCancellable *cancellable, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GbTrace) trace =
    gb_import_open (recorded->path, &(GbImportOptions){ .cancellable = cancellable }, &failure);
  g_autoptr (GbHealth) health = trace != NULL ? gb_health_assess (trace, cancellable, &failure) : NULL;

  if (health == NULL && !g_error_matches (failure, GB_ERROR, GB_ERROR_NOT_A_TRACE))
    {
      g_prefix_error (&failure, "%s", _ ("the recording is saved, but could not be checked: "));
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  GString *text = g_string_new (NULL);
  GbRecordReview review = { TRUE };

  if (health != NULL)
    {
      list_faults (health, text);
      review.must_repeat = advise (recorded, health, text);
    }
  else
    {
      add_line (text, failure->message);
      add_line (text, _ ("Record again, for longer, and make the problem happen meanwhile."));
    }
  review.title = review.must_repeat ? _ ("The recording must be repeated") : gb_health_get_title (health);
  review.text = g_string_free (text, FALSE);
  return g_memdup2 (&review, sizeof review);
}

void
gb_record_review_free (GbRecordReview *review)
{
  g_free (review->text);
  g_free (review);
}

GbPackageWriter *
gb_record_prepare_package (const char *path, gboolean replaces, GCancellable *cancellable, GError **error)
{
  g_autoptr (GbTrace) trace = gb_import_open (path, &(GbImportOptions){ .cancellable = cancellable }, error);
  g_autoptr (GbProfile) no_tabs = gb_profile_new ();

  if (trace == NULL ||
      !gb_symbol_load_into (trace, &(GbSymbolOptions){ .trace_path = path }, NULL, cancellable, error))
    return NULL;
  return gb_package_writer_new (trace, no_tabs, no_tabs, &(GbPackageExtras){ .replaces_package = replaces },
                                error);
}

char *
gb_record_save_package (const GbPackageWriter *writer, const char *path, GCancellable *cancellable,
                        GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  return gb_package_writer_save (writer, path, NULL, NULL, cancellable, error)
           ? g_strdup_printf (_ ("Saved the package %s."), name)
           : NULL;
}
