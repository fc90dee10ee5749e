#include "app/cli/gb-cli.h"
#include "model/analysis/health/gb-health.h"
#include "model/base/gb-grid.h"
#include "model/base/gb-text.h"
#include "model/table/gb-table.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

#define LINE_WIDTH 100
#define MAX_PLACES_SHOWN 5
#define MAX_LOSSES_SHOWN 20

static void
print_paragraph (const char *indent, const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);
  glong column = 0;

  gb_text_append_printable (printable, text);

  g_auto (GStrv) words = g_strsplit (printable->str, " ", -1);

  for (guint i = 0; words[i] != NULL; i++)
    {
      glong length = g_utf8_strlen (words[i], -1);

      if (column > 0 && column + length >= LINE_WIDTH)
        {
          putchar ('\n');
          column = 0;
        }
      printf ("%s%s", column == 0 ? indent : " ", words[i]);
      column += length + (column == 0 ? (glong) strlen (indent) : 1);
    }
  putchar ('\n');
}

static void
print_observation (const GbHealth *health, const GbObservation *observation)
{
  static const char *const marks[] = { "✓", "·", "!", "✗" };
  const GArray *places = gb_trace_get_salvage (health->trace)->places;
  guint n_shown = 0;

  printf ("%s %s\n", marks[observation->grade], observation->title);
  print_paragraph ("    ", observation->text);
  for (guint i = 0; observation->defect != NULL && i < places->len && n_shown <= MAX_PLACES_SHOWN; i++)
    {
      const GbDefect *place = &g_array_index (places, GbDefect, i);
      g_autofree char *text =
        place->kind == observation->defect->kind ? gb_health_describe_place (health, place) : NULL;

      if (!gb_text_is_empty (text))
        print_paragraph ("      ", n_shown++ < MAX_PLACES_SHOWN ? text : "…");
    }
}

static void
print_losses (const GbHealth *health)
{
  const GArray *losses = gb_trace_get_salvage (health->trace)->losses;
  g_autoptr (GbGrid) grid = gb_grid_new (2);

  if (losses->len > 0)
    printf ("\n%s\n", _ ("Stretches with lost data:"));
  for (guint i = 0; i < MIN (losses->len, MAX_LOSSES_SHOWN); i++)
    {
      const GbLoss *loss = &g_array_index (losses, GbLoss, i);
      g_autofree char *range = gb_health_describe_range (loss->range);
      g_autofree char *cause = gb_health_describe_loss (health, loss);

      gb_grid_add_all (grid, range, cause, NULL);
    }
  if (losses->len > MAX_LOSSES_SHOWN)
    gb_grid_add_all (grid, "…", _ ("--format json lists them all"), NULL);
  gb_grid_print (grid, "    ");
}

static void
print_text (const GbHealth *health)
{
  const GArray *sources = gb_trace_get_salvage (health->trace)->sources;
  g_autofree char *tables = gb_health_describe_tables (health);
  g_autoptr (GbGrid) files = gb_grid_new (2);

  printf ("%s.\n", gb_health_get_title (health));
  print_paragraph ("", health->summary);
  putchar ('\n');
  for (guint i = 0; i < health->observations->len; i++)
    print_observation (health, &g_array_index (health->observations, GbObservation, i));
  if (tables != NULL)
    {
      printf ("\n%s\n", _ ("Unreliable tables:"));
      print_paragraph ("    ", tables);
    }
  print_losses (health);
  if (sources->len > 1)
    printf ("\n%s\n", _ ("Files:"));
  for (guint i = 0; sources->len > 1 && i < sources->len; i++)
    {
      g_autofree char *text = gb_health_describe_source (&g_array_index (sources, GbSource, i));

      gb_grid_add_all (files, g_array_index (sources, GbSource, i).name, text, NULL);
    }
  gb_grid_print (files, "    ");
  if (health->commands->len > 0)
    printf ("\n%s\n", _ ("For a better recording:"));
  for (guint i = 0; i < health->advice->len; i++)
    print_paragraph ("    ", health->advice->pdata[i]);
  for (guint i = 0; i < health->commands->len; i++)
    printf ("      %s\n", (const char *) health->commands->pdata[i]);
}

static void
print_csv (const GbHealth *health)
{
  g_autoptr (GbDataWriter) csv = gb_cli_new_writer (GB_OUTPUT_CSV);

  gb_data_add_csv_row (csv, "name", "grade", "count", "title", "text", NULL);
  gb_data_add_csv_row (csv, "verdict", gb_verdict_get_name (health->verdict), "",
                       gb_health_get_title (health), health->summary, NULL);
  for (guint i = 0; i < health->observations->len; i++)
    {
      const GbObservation *observation = &g_array_index (health->observations, GbObservation, i);
      g_autofree char *count = observation->defect != NULL
                                 ? g_strdup_printf ("%" G_GUINT64_FORMAT, observation->defect->count)
                                 : g_strdup ("");

      gb_data_add_csv_row (csv, observation->name, gb_grade_get_name (observation->grade), count,
                           observation->title, observation->text, NULL);
    }
}

static const char *
get_file_name (const GbSalvage *salvage, guint32 source)
{
  return source < salvage->sources->len ? g_array_index (salvage->sources, GbSource, source).name : NULL;
}

static void
add_observation (GbDataWriter *json, const GbSalvage *salvage, const GbObservation *observation)
{
  gb_data_begin_row (json);
  gb_data_add_text (json, "name", observation->name);
  gb_data_add_text (json, "grade", gb_grade_get_name (observation->grade));
  gb_data_add_text (json, "title", observation->title);
  gb_data_add_text (json, "text", observation->text);
  gb_data_add_cell (json, "count",
                    observation->defect != NULL ? (gint64) observation->defect->count : GB_NULL);
  gb_data_begin_array (json, "places");
  for (guint i = 0; observation->defect != NULL && i < salvage->places->len; i++)
    {
      const GbDefect *place = &g_array_index (salvage->places, GbDefect, i);

      if (place->kind != observation->defect->kind)
        continue;
      gb_data_begin_row (json);
      gb_data_add_cell (json, "count", (gint64) place->count);
      gb_data_add_text (json, "file",
                        gb_defect_knows_file (place) ? get_file_name (salvage, place->source) : NULL);
      gb_data_add_cell (json, "file_offset", place->file_offset);
      gb_data_add_cell (json, "cpu", place->cpu);
      gb_data_add_cell (json, "time", place->time_ns);
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_end (json);
}

static void
add_losses_and_files (GbDataWriter *json, const GbSalvage *salvage)
{
  gb_data_begin_array (json, "lost_stretches");
  for (guint i = 0; i < salvage->losses->len; i++)
    {
      const GbLoss *loss = &g_array_index (salvage->losses, GbLoss, i);

      gb_data_begin_row (json);
      gb_data_add_cell (json, "start", loss->range.start_ns);
      gb_data_add_cell (json, "end", loss->range.end_ns);
      gb_data_add_cell (json, "cpu", loss->cpu);
      gb_data_add_text (json, "cause", gb_defect_get_name (loss->cause));
      gb_data_add_text (json, "file", get_file_name (salvage, loss->source));
      gb_data_end (json);
    }
  gb_data_end (json);
  gb_data_begin_array (json, "files");
  for (guint i = 0; i < salvage->sources->len; i++)
    {
      const GbSource *source = &g_array_index (salvage->sources, GbSource, i);

      gb_data_begin_row (json);
      gb_data_add_text (json, "name", source->name);
      gb_data_add_cell (json, "size", (gint64) source->size_bytes);
      gb_data_add_cell (json, "events", (gint64) source->n_events);
      gb_data_add_text (json, "alignment",
                        source->session != NULL ? gb_alignment_get_name (source->alignment) : NULL);
      gb_data_add_cell (json, "start", source->start_ns);
      gb_data_end (json);
    }
  gb_data_end (json);
}

static void
print_json (const GbHealth *health)
{
  const GbSalvage *salvage = gb_trace_get_salvage (health->trace);
  const GbCpuFigures *figures = &health->figures;
  g_autoptr (GbDataWriter) json = gb_cli_new_writer (GB_OUTPUT_JSON);

  json->is_indented = TRUE;
  gb_data_begin_row (json);
  gb_data_add_text (json, "file", gb_trace_get_path (health->trace));
  gb_data_add_text (json, "verdict", gb_verdict_get_name (health->verdict));
  gb_data_add_text (json, "summary", health->summary);
  gb_data_add_cell (json, "events", (gint64) gb_trace_get_info (health->trace)->n_events);
  gb_data_add_cell (json, "samples", (gint64) figures->n_samples);
  gb_data_add_cell (json, "whole_stacks", (gint64) figures->n_whole_stacks);
  gb_data_add_boolean (json, "merged", health->is_merged);
  gb_data_add_boolean (json, "idle", health->is_idle);
  gb_data_add_real (json, "busy_percent", "%.17g",
                    figures->busy_share >= 0 ? 100 * figures->busy_share : NAN);
  gb_data_begin_array (json, "findings");
  for (guint i = 0; i < health->observations->len; i++)
    add_observation (json, salvage, &g_array_index (health->observations, GbObservation, i));
  gb_data_end (json);
  gb_data_begin_array (json, "unreliable_tables");
  for (guint i = 0; i < health->unreliable_tables->len; i++)
    gb_data_add_text (json, NULL, ((const GbTable *) health->unreliable_tables->pdata[i])->name);
  gb_data_end (json);
  add_losses_and_files (json, salvage);
  gb_data_add_texts (json, "advice", health->advice);
  gb_data_add_texts (json, "commands", health->commands);
  gb_data_end (json);
}

static gboolean
check (GbTrace *trace, gpointer user_data, GError **error)
{
  static void (*const printers[]) (const GbHealth *) = { print_text, print_csv, print_json };
  g_autoptr (GbHealth) health = gb_health_assess (trace, NULL, error);

  if (health == NULL)
    return FALSE;
  printers[*(const GbOutput *) user_data](health);
  if (health->verdict >= GB_VERDICT_DAMAGED)
    gb_cli_set_status (GB_EXIT_FOUND);
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  GbOutput output;
  g_autofree char *path =
    gb_cli_parse (&gb_command_check, arguments, (const GOptionEntry *const[]){ NULL }, &output, error);

  return path != NULL && gb_cli_with_trace (path, check, &output, error);
}

const GbCommand gb_command_check = {
  "check",
  "TRACE",
  N_ ("Say whether the recording is fit to analyse, and what was lost."),
  N_ ("The exit status is 3 if data was lost or damaged.\n"),
  run,
};
