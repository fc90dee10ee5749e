#include "app/record/gb-record-instructions.h"

#include <glib/gi18n.h>

#include "app/record/gb-wpr-commands.h"
#include "model/base/gb-encoding.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-range.h"
#include "model/base/gb-text.h"

/* The most that "timeout" takes. */
#define MAX_SECONDS 99999
#define START_AND_WAIT "start \"\" /wait "

typedef struct
{
  GString *text;
  guint n_steps;
} Steps;

static void
add_step (Steps *steps, const char *sentence)
{
  g_string_append_printf (steps->text, "%s%u. %s\n", steps->n_steps > 0 ? "\n" : "", steps->n_steps + 1,
                          sentence);
  steps->n_steps++;
}

/* Takes @words, and writes them for cmd.exe. */
static void
add_command (const Steps *steps, const char *start, char **words)
{
  g_string_append_printf (steps->text, "\n    %s", start);
  for (guint i = 0; words[i] != NULL; i++)
    {
      const char *quote = *words[i] == '\0' || strpbrk (words[i], " \t\"&|<>^(),;=") != NULL ? "\"" : "";
      g_autoptr (GString) word = g_string_new (NULL);

      gb_text_append_printable (word, words[i]);
      g_string_replace (word, "\"", "\"\"", 0);
      g_string_append_printf (steps->text, "%s%s%s%s", i > 0 ? " " : "", quote, word->str, quote);
    }
  g_string_append_c (steps->text, '\n');
  g_strfreev (words);
}

static void
add_recording_steps (Steps *steps, const GbRecordPlan *plan, const GbRecordOrder *order)
{
  if (gb_record_order_is_boot (order))
    add_step (steps,
              _ ("Choose Restart, not Shut Down. Log on, wait two minutes, and open such a prompt again."));
  else if (plan->command != NULL)
    {
      add_step (steps, _ ("Run the program, and make the problem happen:"));
      if (plan->typed_command != NULL)
        g_string_append_printf (steps->text, "\n    " START_AND_WAIT "%s\n", plan->typed_command);
      else
        add_command (steps, START_AND_WAIT, g_strdupv (plan->command));
    }
  else
    {
      add_step (steps, plan->process != NULL
                         ? _ ("Only now start the program, and make the problem happen. To mark a moment:")
                         : _ ("Make the problem happen. To mark a moment:"));
      add_command (steps, "", gb_wpr_make_mark (order, "Now"));
    }
  if (plan->scenario != NULL && plan->scenario->leak_hint != NULL)
    add_step (steps, _ ("Repeat the action that leaks at least ten times, evenly, until you save. A few "
                        "minutes are enough."));
  if (plan->duration_ns > 0)
    {
      add_step (steps, _ ("Let it record:"));
      g_string_append_printf (steps->text, "\n    timeout /t %u\n",
                              (guint) MIN ((plan->duration_ns - 1) / GB_NS_PER_S + 1, MAX_SECONDS));
    }
}

static gboolean
add_profiles (GString *text, const GbRecordPlan *plan, const GbRecordOrder *order, GError **error)
{
  if (gb_wpr_needs_own_profile (order))
    {
      g_autoptr (GBytes) xml = gb_wpr_load_own_profile ();

      g_string_append_printf (text, "\n----- %s -----\n%s", GB_OWN_WPR_FILE,
                              (const char *) g_bytes_get_data (xml, NULL));
    }
  if (plan->profile_path == NULL)
    return TRUE;

  gsize size;
  g_autofree char *name = g_filename_display_basename (plan->profile_path);
  g_autofree char *bytes = gb_files_read (plan->profile_path, &size, error);
  g_autofree char *xml = bytes != NULL ? gb_encoding_decode (bytes, size, NULL, error) : NULL;

  if (xml != NULL)
    g_string_append_printf (text, "\n----- %s -----\n%s", name, xml);
  return xml != NULL;
}

/* Its files are in the folder of the prompt. */
static GbRecordOrder *
make_order (const GbRecordPlan *plan)
{
  GbRecordOrder *order =
    gb_record_order_new (plan, "wpr", g_strdup (plan->output != NULL ? plan->output : "trace.etl"));

  gb_text_set (&order->instance, "Goldbar");
  gb_text_set (&order->work_folder, "");
  if (plan->profile_path != NULL)
    {
      g_autofree char *name = g_filename_display_basename (plan->profile_path);

      g_free (order->profile);
      order->profile = g_strconcat (name, "!", plan->profile_name, NULL);
    }
  return order;
}

/* On Windows, "/name" is an option. NULL if there is none. */
static const char *
find_local_path (char **words)
{
  for (guint i = 0; words != NULL && words[i] != NULL; i++)
    if (*words[i] == '/' &&
        (i == 0 || (strchr (words[i] + 1, '/') != NULL && g_file_test (words[i], G_FILE_TEST_EXISTS))))
      return words[i];
  return NULL;
}

char *
gb_record_write_instructions (const GbRecordPlan *plan, GError **error)
{
  g_autoptr (GbRecordOrder) order = make_order (plan);
  g_autoptr (GString) text = g_string_new (NULL);
  Steps steps = { text };

  if (plan->cpu_percent > 0 || plan->log != NULL)
    {
      g_set_error_literal (
        error, GB_ERROR, GB_ERROR_USAGE,
        _ ("wpr alone cannot stop on CPU use or on a log; that needs Goldbar on the Windows machine"));
      return NULL;
    }
  if (find_local_path (plan->command) != NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                   _ ("%s is no path on Windows; give the command as it is typed there, or none"),
                   find_local_path (plan->command));
      return NULL;
    }
  add_step (&steps,
            _ ("Open Command Prompt as an administrator, and go to a folder with several gigabytes free."));
  if (gb_wpr_needs_own_profile (order) || plan->profile_path != NULL)
    add_step (&steps,
              _ ("Save the profile at the end of this text in that folder, under the name above it."));
  if (plan->process != NULL)
    {
      add_step (&steps, _ ("Close the program, and turn on the tracing of its heap:"));
      add_command (&steps, "", gb_wpr_make_heap_setting (order, "enable"));
    }
  add_step (&steps, _ ("Start recording:"));
  add_command (&steps, "", gb_wpr_make_start (order, NULL));
  add_recording_steps (&steps, plan, order);
  add_step (&steps,
            plan->is_ring
              ? _ ("Save the recording within seconds of the problem, as it keeps only the last events:")
              : _ ("Save the recording soon, as it grows until the disk is full:"));
  add_command (&steps, "", gb_wpr_make_stop (order, order->output));
  if (plan->process != NULL)
    {
      add_step (&steps, _ ("Turn heap tracing off, even if a step has failed:"));
      add_command (&steps, "", gb_wpr_make_heap_setting (order, "disable"));
    }
  add_step (
    &steps,
    _ ("Send the file, and any .NGENPDB folder beside it. It holds the names of files, programs and users."));
  g_string_append_printf (text, "\n%s\n", _ ("To give up without saving:"));
  add_command (&steps, "", gb_wpr_make_cancel (order));
  return add_profiles (text, plan, order, error) ? g_strdup (text->str) : NULL;
}
