#include "app/cli/gb-each.h"

#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-cli.h"
#include "app/cli/gb-each-identity.h"
#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-trace-list.h"
#include "model/base/gb-error.h"
#include "model/base/gb-platform.h"
#include "model/store/gb-answers.h"
#include "model/table/gb-trace-columns.h"

#define RECORD_TYPE "(asas" GB_MODULE_STATES_TYPE "vb)"
#define MOST_NAMED 3

enum
{
  RECORD_FACTS,
  RECORD_NOTES,
  RECORD_MODULES,
  RECORD_ANSWER,
  RECORD_LACKS_TABLES
};

typedef struct
{
  const GbEachQuestion *question;
  const char *setting;
  const GArray *files;
  GPtrArray *traces;
} Work;

typedef struct
{
  const GbEachQuestion *question;
  GPtrArray *notes;
  GVariant *record;
} Reading;

void
gb_each_options_init (GbEachOptions *each)
{
  *each = (GbEachOptions) {
    .options = {
      { "each", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &each->is_on, N_ ("Take several paths, and the traces in folders, as separate traces") },
      { "jobs", 'j', 0, G_OPTION_ARG_FILENAME, &each->n_jobs, N_ ("Read so many traces at once; by default one for each CPU, up to 8"), "N" },
    },
  };
}

void
gb_each_options_clear (GbEachOptions *each)
{
  g_free (each->n_jobs);
}

static void
free_trace (gpointer data)
{
  GbEachTrace *trace = data;

  g_free (trace->path);
  g_free (trace->name);
  g_clear_error (&trace->error);
  g_free (trace->facts);
  g_clear_pointer (&trace->answer, g_variant_unref);
  g_clear_pointer (&trace->record, g_variant_unref);
  g_free (trace);
}

static gboolean
make_record (GbTrace *trace, gpointer user_data, GError **error)
{
  Reading *reading = user_data;
  GVariant *answer = reading->question->answer (trace, reading->question->data, error);
  gboolean lacks_tables = reading->question->n_tables > 0;
  GVariantBuilder facts;

  if (answer == NULL)
    return FALSE;
  for (guint i = 0; i < reading->question->n_tables; i++)
    lacks_tables &= !gb_table_is_recorded (reading->question->tables[i], trace);
  g_variant_builder_init (&facts, G_VARIANT_TYPE_STRING_ARRAY);
  for (GbTraceFact fact = 0; fact < GB_N_TRACE_FACTS; fact++)
    g_variant_builder_add_value (&facts, g_variant_new_take_string (gb_trace_describe_fact (trace, fact)));
  reading->record =
    g_variant_new ("(as@as@" GB_MODULE_STATES_TYPE "vb)", &facts,
                   g_variant_new_strv ((const char *const *) reading->notes->pdata, reading->notes->len),
                   gb_module_states_make (trace), answer, lacks_tables);
  return TRUE;
}

static GVariant *
find_record (const Work *work, const char *path, GError **error)
{
  const GbEachQuestion *question = work->question;
  g_autofree char *identity = gb_each_identify_trace (path, error);

  if (identity == NULL)
    return NULL;

  g_autofree char *key = g_strjoin ("\n", work->setting, identity, question->identity, NULL);
  g_autoptr (GVariant) kept = gb_answers_find (key, G_VARIANT_TYPE (RECORD_TYPE));
  g_autoptr (GVariant) modules = kept != NULL ? g_variant_get_child_value (kept, RECORD_MODULES) : NULL;
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  Reading reading = { question, notes };

  if (kept != NULL && gb_module_states_hold (modules, path, question->cancellable))
    return g_steal_pointer (&kept);
  gb_cli_collect_complaints (notes);
  gb_cli_with_one_of_many (path, question->cancellable, make_record, &reading, error);
  gb_cli_collect_complaints (NULL);
  return reading.record != NULL ? gb_answers_keep (key, reading.record) : NULL;
}

static void
read_trace (guint index, gpointer data)
{
  const Work *work = data;
  const GbEachQuestion *question = work->question;
  const GbListedTrace *file = &g_array_index (work->files, GbListedTrace, index);
  GbEachTrace *trace = work->traces->pdata[index];

  if (trace->error == NULL && !g_cancellable_set_error_if_cancelled (question->cancellable, &trace->error))
    trace->record = find_record (work, trace->path, &trace->error);
  if (trace->record != NULL)
    {
      g_variant_get_child (trace->record, RECORD_FACTS, "^a&s", &trace->facts);
      g_variant_get_child (trace->record, RECORD_ANSWER, "v", &trace->answer);
      g_variant_get_child (trace->record, RECORD_LACKS_TABLES, "b", &trace->lacks_tables);
    }
  else if (strstr (trace->error->message, trace->name) == NULL)
    g_prefix_error (&trace->error, "%s: ", trace->name);
  if (question->on_read != NULL && (file->is_counted || !gb_listed_trace_is_stray (file, trace->error)))
    question->on_read (trace, gb_trace_list_count (work->files), question->data);
}

/* A trace that is named twice, as by itself and by its folder, must not count twice. */
static GArray *
list_files (char **operands)
{
  GArray *files = gb_trace_list_new (operands, gb_naming_options_get ()->joins_any_files);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < files->len;)
    if (g_hash_table_add (seen, g_canonicalize_filename (g_array_index (files, GbListedTrace, i).path, NULL)))
      i++;
    else
      g_array_remove_index (files, i);
  return files;
}

GPtrArray *
gb_each_read (char **operands, guint32 n_jobs, const GbEachQuestion *question)
{
  g_autoptr (GArray) files = list_files (operands);
  g_autofree char *setting = gb_each_identify_setting ();
  GPtrArray *traces = g_ptr_array_new_with_free_func (free_trace);

  for (guint i = 0; i < files->len; i++)
    {
      GbListedTrace *file = &g_array_index (files, GbListedTrace, i);

      g_ptr_array_add (traces,
                       g_memdup2 (&(GbEachTrace){ g_strdup (file->path), g_filename_display_name (file->path),
                                                  g_steal_pointer (&file->error) },
                                  sizeof (GbEachTrace)));
    }
  gb_trace_list_visit (files, n_jobs, question->on_read == NULL, read_trace,
                       &(Work){ question, setting, files, traces });
  gb_answers_trim ();
  for (guint i = files->len; i-- > 0;)
    if (gb_listed_trace_skip (&g_array_index (files, GbListedTrace, i),
                              ((const GbEachTrace *) traces->pdata[i])->error))
      g_ptr_array_remove_index (traces, i);
  return traces;
}

static guint
count_traces (const GPtrArray *traces, gboolean needs_tables)
{
  guint count = 0;

  for (guint i = 0; i < traces->len; i++)
    {
      const GbEachTrace *trace = traces->pdata[i];

      count += trace->error == NULL && !(needs_tables && trace->lacks_tables);
    }
  return count;
}

static void
print_note (const char *note, const GPtrArray *names)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < MIN (names->len, MOST_NAMED); i++)
    g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", (const char *) names->pdata[i]);
  if (names->len > MOST_NAMED)
    g_string_append_printf (list, _ (" and %u more"), names->len - MOST_NAMED);

  g_autofree char *line = g_strdup_printf (names->len > 1 ? _ ("each of %s: %s") : "%s: %s", list->str, note);

  gb_cli_complain (line);
}

/* A note may name its trace itself. */
static char *
skip_name (char *note, const char *name)
{
  return g_str_has_prefix (note, name) && g_str_has_prefix (note + strlen (name), ": ")
           ? note + strlen (name) + 2
           : note;
}

/* Each once, with the traces that it is about. Those that add nothing to the answer share one note, unless
 * there are no others: then the user needs to know how to record the table. */
static void
print_notes (const GPtrArray *traces, gboolean needs_symbols)
{
  g_autoptr (GHashTable) names_by_note =
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GPtrArray) order = g_ptr_array_new ();
  g_autoptr (GPtrArray) lacking = g_ptr_array_new ();
  const gboolean has_tables = count_traces (traces, TRUE) > 0;
  g_autoptr (GPtrArray) modules = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);

  for (guint i = 0; i < traces->len; i++)
    {
      const GbEachTrace *trace = traces->pdata[i];
      g_autofree char **notes = NULL;

      if (trace->lacks_tables && has_tables)
        g_ptr_array_add (lacking, trace->name);
      if (trace->record == NULL || (trace->lacks_tables && has_tables))
        continue;
      g_ptr_array_add (modules, g_variant_get_child_value (trace->record, RECORD_MODULES));
      g_variant_get_child (trace->record, RECORD_NOTES, "^a&s", &notes);
      for (char **note = notes; *note != NULL; note++)
        {
          *note = skip_name (*note, trace->name);
          if (!g_hash_table_contains (names_by_note, *note))
            {
              g_hash_table_insert (names_by_note, *note, g_ptr_array_new ());
              g_ptr_array_add (order, *note);
            }
          g_ptr_array_add (g_hash_table_lookup (names_by_note, *note), trace->name);
        }
    }
  if (lacking->len > 0)
    print_note (_ ("what you asked about was not recorded, so it adds nothing"), lacking);
  for (guint i = 0; i < order->len; i++)
    print_note (order->pdata[i], g_hash_table_lookup (names_by_note, order->pdata[i]));

  g_autofree char *uneven = needs_symbols ? gb_module_states_compare (modules) : NULL;

  if (uneven != NULL)
    gb_cli_complain (uneven);
}

GPtrArray *
gb_each_ask (char **operands, const GbEachOptions *options, const GbEachQuestion *question, GError **error)
{
  g_autoptr (GPtrArray) told = g_ptr_array_new_with_free_func (g_free);
  guint32 n_jobs = 0;

  if (!gb_cli_parse_number ("--jobs", options->n_jobs, 1, GB_MOST_JOBS, &n_jobs, error))
    return NULL;
  /* A bad file among the options is no fault of each trace. The notes on them come with the traces. */
  gb_cli_collect_complaints (told);

  const gboolean is_sound = gb_naming_options_load_files (NULL, error);

  gb_cli_collect_complaints (NULL);
  if (!is_sound)
    return NULL;

  /* Else the faults of fresh pages are a quarter of a small trace's import. */
  gb_platform_keep_free_memory ();

  g_autoptr (GPtrArray) traces = gb_each_read (operands, n_jobs, question);

  if (!question->is_quiet)
    print_notes (traces, question->needs_symbols);
  for (guint i = 0; i < traces->len && !question->is_quiet; i++)
    if (((const GbEachTrace *) traces->pdata[i])->error != NULL)
      gb_cli_complain (((const GbEachTrace *) traces->pdata[i])->error->message);
  if (count_traces (traces, FALSE) < traces->len)
    gb_cli_set_status (GB_EXIT_FAILED);
  if (count_traces (traces, FALSE) > 0)
    return g_steal_pointer (&traces);
  if (traces->len == 0)
    g_set_error (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("%s: the folder holds no trace"), operands[0]);
  else
    g_set_error_literal (error, GB_ERROR, GB_ERROR_NOT_A_TRACE, _ ("no trace gave an answer"));
  return NULL;
}

char *
gb_each_identify_question (const GbQuestion *question)
{
  const GbPlan *plan = question->plan;
  g_autoptr (GbElement) element = gb_preset_to_element (plan->preset);
  g_autofree char *preset = gb_element_to_xml (element);
  const GbWalk walk = gb_layout_get_walk (&plan->layout);
  const char *const texts[] = { plan->table->name,    question->range_text, plan->preset->parameters,
                                plan->preset->filter, plan->preset->folds,  walk.focus };
  GString *identity = g_string_new (preset);

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_string_append_printf (identity, "\n%s", texts[i] != NULL ? texts[i] : "");
  g_string_append_printf (identity, "\n%d", walk.kind);
  for (guint i = 0; i < plan->layout.n_fields; i++)
    g_string_append_printf (identity, "\n%d %s", plan->layout.fields[i].aggregate,
                            plan->layout.fields[i].column->name);
  return g_string_free (identity, FALSE);
}

void
gb_each_add_facts (GbDataWriter *writer, const GbEachTrace *trace)
{
  static const char *const names[GB_N_TRACE_FACTS] = { "trace", "computer", "os_build", "recording_date" };

  gb_data_add_text (writer, names[GB_FACT_TRACE], trace->name);
  for (GbTraceFact fact = GB_FACT_TRACE + 1; fact < GB_N_TRACE_FACTS; fact++)
    gb_data_add_value (writer, names[fact],
                       trace->facts != NULL && *trace->facts[fact] != '\0' ? trace->facts[fact] : NULL,
                       fact != GB_FACT_OS_BUILD);
  gb_data_add_text (writer, "error", trace->error != NULL ? trace->error->message : NULL);
}

void
gb_each_add_traces (GbDataWriter *json, const GPtrArray *traces)
{
  gb_data_add_integer (json, "trace_count", traces->len);
  gb_data_add_integer (json, "read_count", count_traces (traces, FALSE));
  gb_data_add_integer (json, "recorded_count", count_traces (traces, TRUE));
  if (gb_cli_is_serving ())
    return;
  gb_data_begin_array (json, "traces");
  for (guint i = 0; i < traces->len; i++)
    {
      gb_data_begin_row (json);
      gb_each_add_facts (json, traces->pdata[i]);
      gb_data_end (json);
    }
  gb_data_end (json);
}

void
gb_each_print_count (const GPtrArray *traces)
{
  const guint n_read = count_traces (traces, FALSE);
  const guint n_used = count_traces (traces, TRUE);

  if (n_used == n_read)
    printf (_ ("Traces: %u of %u\n"), n_read, traces->len);
  else
    printf (_ ("Traces: %u of %u; %u lack the table, and %u could not be read\n"), n_used, traces->len,
            n_read - n_used, traces->len - n_read);
}
