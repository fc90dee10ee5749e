#include <glib/gi18n.h>
#include <stdio.h>

#include "app/cli/gb-code-question.h"
#include "app/cli/gb-naming-options.h"
#include "import/source/gb-listing-load.h"
#include "model/base/gb-error.h"
#include "model/base/gb-shell.h"
#include "model/base/gb-text.h"

typedef struct
{
  const GbQuestion *question;
  GbWeightedStacks stacks;
  GbOutput output;
  const char *function;
  GbListingOptions options;
} Job;

typedef struct
{
  const GbListing *listing;
  const GbTrace *trace;
  GbDataWriter *writer; /* NULL for text */
  GPtrArray *calls;     /* the inlined ones that have been met */
} Printer;

static void
complain (const GbListing *listing, const GbListingPage *page)
{
  g_autofree char *note = gb_listing_explain_page (listing, page);
  g_auto (GStrv) lines = g_strsplit (note != NULL ? note : "", "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    gb_cli_complain (lines[i]);
}

/* Of a source file, the lines from the function's first to its last. */
static gboolean
is_listed (const GbListingPage *page, guint32 index, guint32 first, guint32 last)
{
  const GbListingLine *line = &g_array_index (page->lines, GbListingLine, index);

  return page->file == NULL || line->has_code || (index > first && index < last && line->text != NULL);
}

static void
write_line (const Printer *printer, const GbListingPage *page, const GbListingLine *line)
{
  GbDataWriter *writer = printer->writer;

  gb_data_begin_row (writer);
  if (writer->format == GB_DATA_CSV)
    gb_data_add_text (writer, NULL, page->file != NULL ? page->file->path : NULL);
  if (line->instruction != NULL || writer->format == GB_DATA_CSV)
    gb_data_add_cell (writer, "rva",
                      line->instruction != NULL ? (gint64) line->instruction->offset : GB_NULL);
  gb_data_add_cell (writer, "line", line->line != 0 ? (gint64) line->line : GB_NULL);
  gb_data_add_text (writer, "text", line->instruction != NULL ? line->instruction->text : line->text);
  gb_data_add_integer (writer, "self", line->self);
  gb_data_add_integer (writer, "inclusive", line->inclusive);
  gb_data_end (writer);
}

static void
add_line (const Printer *printer, GbGrid *grid, const GbListingPage *page, const GbListingLine *line)
{
  g_autofree char *number = page->file != NULL ? g_strdup_printf ("%u", line->line) : NULL;
  g_autoptr (GString) text = g_string_new (line->text);

  g_string_replace (text, "\t", "    ", 0);
  gb_code_question_add_amount (grid, &printer->listing->costs->format, line->self, printer->trace);
  gb_code_question_add_amount (grid, &printer->listing->costs->format, line->inclusive, printer->trace);
  gb_grid_add (grid, number);
  gb_grid_add (grid, text->str);
}

static void
print_page (const Printer *printer, const GbListingPage *page)
{
  g_autoptr (GbGrid) grid = gb_grid_new (4);
  guint32 first = G_MAXUINT32;
  guint32 last = 0;

  for (guint32 i = 0; i < page->lines->len; i++)
    if (g_array_index (page->lines, GbListingLine, i).has_code)
      first = MIN (first, last = i);
  gb_grid_add_all (grid, _ ("Self"), _ ("Inclusive"), page->file != NULL ? _ ("Line") : "",
                   page->file != NULL ? page->file->path : "", NULL);
  for (guint column = 0; column < 3; column++)
    gb_grid_align_right (grid, column);
  for (guint32 i = 0; i < page->lines->len; i++)
    {
      const GbListingLine *line = &g_array_index (page->lines, GbListingLine, i);

      if (is_listed (page, i, first, last) && printer->writer == NULL)
        add_line (printer, grid, page, line);
      else if (is_listed (page, i, first, last) && (page->file != NULL || line->instruction != NULL))
        write_line (printer, page, line);
    }
  g_ptr_array_extend (printer->calls, page->calls, NULL, NULL);
  if (printer->writer == NULL && page->lines->len > 0)
    gb_grid_print (grid, "");
}

static void
print_source (const Printer *printer, const GbInlineCall *call, GHashTable *told)
{
  g_autoptr (GPtrArray) pages = gb_listing_make_source_pages (printer->listing, call);
  g_autofree char *title = gb_listing_describe_call (printer->listing, call);
  g_autoptr (GString) printable = g_string_new (NULL);
  GbDataWriter *json =
    printer->writer != NULL && printer->writer->format == GB_DATA_JSON ? printer->writer : NULL;

  gb_text_append_printable (printable, title);
  if (printer->writer == NULL)
    printf ("%s%s\n", call != NULL ? "\n" : "", printable->str);
  if (pages->len == 0 && call == NULL)
    complain (printer->listing, NULL);
  if (json != NULL)
    {
      gb_data_add_text (json, "function", title);
      gb_data_begin_array (json, "files");
    }
  for (guint i = 0; i < pages->len; i++)
    {
      const GbListingPage *page = pages->pdata[i];

      if (g_hash_table_add (told, (gpointer) page->file))
        complain (printer->listing, page);
      if (json != NULL)
        {
          g_autofree char *note = gb_listing_explain_page (printer->listing, page);

          gb_data_begin_object (json, NULL);
          gb_data_add_text (json, "path", page->file->path);
          gb_data_add_text (json, "note", note);
          gb_data_begin_array (json, "lines");
        }
      print_page (printer, page);
      for (guint n_open = json != NULL ? 2 : 0; n_open > 0; n_open--)
        gb_data_end (json);
    }
  if (json != NULL)
    gb_data_end (json);
}

static void
print_listing (const Job *job, const Printer *printer)
{
  g_autoptr (GHashTable) told = g_hash_table_new (NULL, NULL);
  g_autoptr (GbListingPage) code = gb_listing_make_code_page (printer->listing);
  g_autoptr (GString) unused = g_string_new (NULL);
  /* Only JSON has the objects around the rows. */
  g_autoptr (GbDataWriter) silent = gb_data_writer_new (GB_DATA_CSV, unused);
  GbDataWriter *writer = printer->writer != NULL ? printer->writer : silent;

  gb_data_add_csv_row (writer, "path", "rva", "line", "text", "self", "inclusive", NULL);
  gb_data_begin_object (writer, NULL);
  print_source (printer, NULL, told);
  gb_data_begin_array (writer, "inlined");
  /* In CSV their amounts would be counted twice. */
  for (guint i = 0; job->output != GB_OUTPUT_CSV && i < printer->calls->len; i++)
    {
      gb_data_begin_object (writer, NULL);
      print_source (printer, printer->calls->pdata[i], told);
      gb_data_end (writer);
    }
  gb_data_end (writer);
  gb_data_begin_array (writer, "instructions");
  if (job->options.disassembles && job->output == GB_OUTPUT_TEXT)
    putchar ('\n');
  if (job->options.disassembles)
    {
      print_page (printer, code);
      complain (printer->listing, code);
    }
  gb_data_end (writer);
  gb_data_end (writer);
}

static gboolean
answer (GbTrace *opened, gpointer user_data, GError **error)
{
  /* The symbols that it loads must not change what `mcp` says of the trace later. */
  g_autoptr (GbTrace) trace = gb_trace_new_edition (opened);
  Job *job = user_data;

  job->options.symbols = (GbSymbolOptions){ gb_naming_options_get_symbol_path (), gb_trace_get_path (trace),
                                            gb_naming_options_ask_for_symbols () };
  /* Nothing can be shown without symbols, so those on this machine are loaded unasked. */
  if (gb_trace_get_modules (trace) == NULL && !gb_trace_get_recorder (trace)->is_linux &&
      !gb_naming_options_load_symbols (trace, FALSE, error))
    return FALSE;

  g_autoptr (GbFunctions) functions = gb_code_question_answer (job->question, &job->stacks, trace, error);
  g_autofree char *name = functions != NULL ? gb_functions_resolve (functions->list, job->function) : NULL;
  g_autoptr (GbListing) listing =
    functions != NULL
      ? gb_listing_load (&functions->stacks, name != NULL ? name : job->function, &job->options, NULL, error)
      : NULL;

  /* Samples with no stack are in no list of functions, so a name is refused only now. */
  if (functions != NULL && name == NULL && listing == NULL &&
      g_error_matches (*error, GB_ERROR, GB_ERROR_USAGE))
    {
      g_clear_error (error);
      g_free (gb_code_question_resolve (functions, job->function, error));
    }
  if (listing == NULL)
    return FALSE;

  g_autoptr (GbDataWriter) writer = job->output != GB_OUTPUT_TEXT ? gb_cli_new_writer (job->output) : NULL;
  g_autoptr (GPtrArray) calls = g_ptr_array_new ();

  print_listing (job, &(Printer){ listing, trace, writer, calls });
  return TRUE;
}

static gboolean
run (char **arguments, GError **error)
{
  g_auto (GbQuestion) question = { 0 };
  g_autofree char *function = NULL;
  g_auto (GStrv) folders = NULL;
  Job job = { &question };
  const GOptionEntry options[] = {
    { "function", 0, GB_OPTION_SAFE, G_OPTION_ARG_FILENAME, &function,
      N_ ("The function, as “functions” lists it"), N_ ("NAME") },
    { "source-path", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
      N_ ("Look for source files under this folder; it may be repeated"), N_ ("DIR") },
    { "source-path-only", 0, 0, G_OPTION_ARG_NONE, &job.options.stays_in_folders,
      N_ ("Read no source file outside those folders, wherever the symbols or a link lead") },
    { "download-source", 0, 0, G_OPTION_ARG_NONE, &job.options.downloads_source,
      N_ ("Download the files that are missing, from where the PDB says") },
    { "disassembly", 0, GB_OPTION_SAFE, G_OPTION_ARG_NONE, &job.options.disassembles,
      N_ ("Also list the instructions") },
    { NULL },
  };

  gb_question_init (&question);
  gb_question_leave_out (&question, &question.inverts);
  gb_question_leave_out (&question, &question.callers);
  gb_question_leave_out (&question, &question.callees);

  g_autofree char *path =
    gb_cli_parse (&gb_command_source, arguments,
                  (const GOptionEntry *const[]){ question.options, options, NULL }, &job.output, error);

  if (path != NULL && (function == NULL || !g_utf8_validate (function, -1, NULL)))
    {
      gb_shell_set_usage_error (error, _ ("source needs --function NAME, such as 'app.exe!main'"));
      return FALSE;
    }
  job.function = function;
  job.options.source_folders = (const char *const *) folders;
  return path != NULL && gb_code_question_settle (&question, &job.stacks, error) &&
         gb_cli_with_trace (path, answer, &job, error);
}

const GbCommand gb_command_source = {
  "source",
  "TRACE",
  N_ ("Show a function’s source and instructions, with the amount on each."),
  N_ ("By default of CPU Usage (Sampled) and sum(Count). A line’s own amount includes the calls that are\n"
      "inlined there, which are listed after it.\n\n"
      "Example:\n"
      "  goldbar-cli source trace.etl --function 'app.exe!main' --symbol-path build --source-path src\n"),
  run,
};
