#include "app/record/gb-record-plan.h"

#include <glib/gi18n.h>

#include "model/base/gb-element.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-pattern.h"
#include "model/base/gb-platform-recording.h"
#include "model/base/gb-quantity.h"
#include "model/base/gb-text.h"

#define USUAL_CPU_SECONDS "5"
#define USUAL_KEEP_FREE "500MB"

void
gb_record_choices_clear (GbRecordChoices *choices)
{
  g_free (choices->output);
  g_free (choices->scenario);
  g_free (choices->profile);
  g_free (choices->process);
  g_strfreev (choices->command);
  g_free (choices->typed_command);
  g_free (choices->seconds);
  g_free (choices->cpu_percent);
  g_free (choices->cpu_seconds);
  g_free (choices->log);
  g_free (choices->pattern);
  g_free (choices->keep_free);
}

char *
gb_record_find_wpr (void)
{
  const char *chosen = g_getenv ("GOLDBAR_WPR");

  return !gb_text_is_empty (chosen) ? g_canonicalize_filename (chosen, NULL) : gb_platform_find_wpr ();
}

static gboolean refuse (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

static gboolean
refuse (GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (GB_ERROR, GB_ERROR_USAGE, format, arguments));
  va_end (arguments);
  return FALSE;
}

static const char *
or_else (const char *typed, const char *usual)
{
  return !gb_text_is_empty (typed) ? typed : usual;
}

static gboolean
parse_duration (const char *text, gint64 *duration_ns, GError **error)
{
  return gb_text_is_empty (text) ||
         (gb_time_parse (text, GB_NS_PER_S, duration_ns, error) &&
          (*duration_ns > 0 || refuse (error, _ ("a time must be above 0, but “%s” is not"), text)));
}

/* Negative unless @text is a number of that dimension. */
static double
parse_amount (const char *text, GbDimension dimension)
{
  GbQuantity quantity;

  return gb_quantity_parse (text, &quantity) && quantity.dimension == dimension
           ? (double) quantity.digits / (double) quantity.divisor * (double) quantity.unit
           : -1;
}

static gboolean
read_cpu_level (GbRecordPlan *plan, const GbRecordChoices *choices, GError **error)
{
  if (gb_text_is_empty (choices->cpu_percent))
    return gb_text_is_empty (choices->cpu_seconds) ||
           refuse (error, _ ("a time of high CPU use needs its level too"));

  g_autofree char *number = g_strstrip (g_strdelimit (g_strdup (choices->cpu_percent), "%", ' '));

  plan->cpu_percent = parse_amount (number, GB_DIMENSION_NONE);
  if (plan->cpu_percent <= 0 || plan->cpu_percent >= 100)
    return refuse (error, _ ("CPU use is a percentage of all CPUs, above 0 and below 100, not “%s”"),
                   choices->cpu_percent);
  return parse_duration (or_else (choices->cpu_seconds, USUAL_CPU_SECONDS), &plan->cpu_duration_ns, error);
}

static gboolean
read_log (GbRecordPlan *plan, const GbRecordChoices *choices, GError **error)
{
  if (gb_text_is_empty (choices->log) != gb_text_is_empty (choices->pattern))
    return refuse (error, _ ("to stop on a line of a log, give both the file and the pattern"));
  if (gb_text_is_empty (choices->log))
    return TRUE;

  g_autoptr (GbPattern) pattern = gb_pattern_new (choices->pattern, choices->pattern, GB_PATTERN_ANY_PART);

  plan->log = g_canonicalize_filename (choices->log, NULL);
  plan->pattern = g_strdup (choices->pattern);
  return pattern != NULL || refuse (error, _ ("“%s” is not a regular expression"), choices->pattern);
}

static gboolean
read_limits (GbRecordPlan *plan, const GbRecordChoices *choices, GError **error)
{
  const char *keep_free = or_else (choices->keep_free, USUAL_KEEP_FREE);
  const double bytes = parse_amount (keep_free, GB_DIMENSION_SIZE);

  if (!gb_quantity_check (keep_free, TRUE, error))
    return FALSE;
  if (bytes < 0)
    return refuse (error, _ ("the space to keep free needs a size such as 2GB, not “%s”"), keep_free);
  plan->keep_free_bytes = (guint64) MIN (bytes, (double) (G_MAXINT64 / 2));
  return parse_duration (choices->seconds, &plan->duration_ns, error) &&
         read_cpu_level (plan, choices, error) && read_log (plan, choices, error);
}

/* Adds the Name of each Profile for that logging mode, once. */
static void
list_profile_names (const GbElement *root, const char *mode, GPtrArray *names)
{
  const GbElement *profiles = gb_element_find_local (root, "Profiles");

  for (guint i = 0; profiles != NULL && i < profiles->children->len; i++)
    {
      const GbElement *profile = profiles->children->pdata[i];
      const char *name = gb_element_get (profile, "Name");

      if (gb_element_is (profile, "Profile") && name != NULL &&
          g_ascii_strcasecmp (or_else (gb_element_get (profile, "LoggingMode"), ""), mode) == 0 &&
          !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, (gpointer) name);
    }
}

/* So that a wrong file is found out before anyone is asked for permission. wpr checks the rest. */
static gboolean
read_profile (GbRecordPlan *plan, const char *typed, GError **error)
{
  const char *bang = g_file_test (typed, G_FILE_TEST_EXISTS) ? NULL : strrchr (typed, '!');
  g_autofree char *path = bang != NULL ? g_strndup (typed, bang - typed) : g_strdup (typed);
  const char *mode = plan->is_ring ? "Memory" : "File";
  gsize size;
  g_autofree char *xml = gb_files_read (path, &size, error);
  g_autoptr (GbElement) root = xml != NULL ? gb_element_parse (xml, size, error) : NULL;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (root == NULL)
    {
      if (xml != NULL)
        g_prefix_error (error, "%s: ", path);
      return FALSE;
    }
  if (!gb_element_is (root, "WindowsPerformanceRecorder"))
    return refuse (error, _ ("%s is not a recording profile (.wprp)"), path);
  list_profile_names (root, mode, names);
  if (names->len == 0)
    return refuse (error,
                   _ ("%s has no profile with the LoggingMode %s. A file needs File, and a ring Memory"),
                   path, mode);

  g_autofree char *all = g_strjoinv (", ", (char **) names->pdata);

  if (bang == NULL && names->len > 1)
    return refuse (error, _ ("%s has the profiles %s; put ! and one of them after its name"), path, all);
  plan->profile_path = g_canonicalize_filename (path, NULL);
  plan->profile_name = g_strdup (bang != NULL ? bang + 1 : names->pdata[0]);
  return TRUE;
}

/* The setting goes by the name of the program's file, with its ending. */
static gboolean
name_heap_process (GbRecordPlan *plan, GError **error)
{
  const char *typed = plan->process != NULL ? plan->process : plan->command != NULL ? plan->command[0] : "";
  g_autofree char *path = g_strdelimit (g_strdup (typed), "\\", '/');
  const char *name = strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
  g_autofree char *folded = g_ascii_strdown (name, -1);

  if (*name == '-' || name[strspn (name, "0123456789")] == '\0')
    return refuse (error, _ ("to trace a heap, give the name of the program, such as app.exe (on the command "
                             "line with --process), or a command"));
  g_free (plan->process);
  plan->process = g_strconcat (name, g_str_has_suffix (folded, ".exe") ? "" : ".exe", NULL);
  return TRUE;
}

static gboolean
check_for_wpr (GbRecordPlan *plan, GError **error)
{
  if (plan->scenario == NULL ? plan->process != NULL : plan->scenario->traces_heap)
    return name_heap_process (plan, error);
  if (plan->process != NULL)
    return refuse (error, _ ("Windows records the whole machine; only a heap is traced for one program"));
  if (plan->scenario != NULL && plan->scenario->is_boot &&
      (plan->is_ring || plan->command != NULL || plan->duration_ns > 0 || plan->cpu_percent > 0 ||
       plan->log != NULL))
    return refuse (error, _ ("a boot is recorded to a file, and stopped by hand after the restart"));
  return TRUE;
}

static gboolean
check_for_perf (const GbRecordPlan *plan, GError **error)
{
  if (plan->profile_path != NULL || plan->scenario->perf_table == NULL)
    return refuse (error,
                   _ ("only Windows can record this; --print gives the commands to send to someone there"));
  return plan->process == NULL || plan->command == NULL ||
         refuse (error, _ ("give a running program or a command, but not both"));
}

GbRecordPlan *
gb_record_plan_new (const GbRecordChoices *choices, gboolean is_for_wpr, GError **error)
{
  g_autoptr (GbRecordPlan) plan = g_new0 (GbRecordPlan, 1);
  const gboolean has_profile = !gb_text_is_empty (choices->profile);
  const char *scenario = or_else (choices->scenario, has_profile ? NULL : gb_scenarios_list ()->name);

  plan->output = g_strdup (or_else (choices->output, NULL));
  plan->process = g_strdup (or_else (choices->process, NULL));
  plan->command =
    choices->command != NULL && choices->command[0] != NULL ? g_strdupv (choices->command) : NULL;
  plan->typed_command = g_strdup (or_else (choices->typed_command, NULL));
  plan->is_ring = choices->is_ring;
  if ((scenario != NULL && (plan->scenario = gb_scenarios_find (scenario, error)) == NULL) ||
      (has_profile && !read_profile (plan, choices->profile, error)) || !read_limits (plan, choices, error) ||
      !(is_for_wpr ? check_for_wpr (plan, error) : check_for_perf (plan, error)))
    return NULL;
  return g_steal_pointer (&plan);
}

void
gb_record_plan_free (GbRecordPlan *plan)
{
  g_free (plan->output);
  g_free (plan->profile_path);
  g_free (plan->profile_name);
  g_free (plan->process);
  g_strfreev (plan->command);
  g_free (plan->typed_command);
  g_free (plan->log);
  g_free (plan->pattern);
  g_free (plan);
}
