/* wpaexporter's flags have one dash, any case, and take as many words as follow, so GOption cannot read them.
 */
#include "app/cli/gb-export-options.h"

#include "app/cli/gb-naming-options.h"
#include "app/cli/gb-schema-options.h"
#include "model/base/gb-encoding.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"
#include "model/base/gb-quantity.h"
#include "model/base/gb-suggestion.h"
#include "model/profile/gb-references.h"

#include <glib/gi18n.h>
#include <json-c/json.h>

#define MANY G_MAXUINT

G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (json_tokener, json_tokener_free)

typedef enum
{
  INPUT,
  PROFILE,
  FOLDER,
  PREFIX,
  DELIMITER,
  RANGE,
  MARKS,
  REGION,
  CONFIG,
  REGIONS_XML,
  HELP,
  SHARED,
  IGNORED
} Meaning;

static const struct
{
  const char *name;
  Meaning meaning;
  guint n_values;
} flags[] = {
  { "i", INPUT, MANY },
  { "profile", PROFILE, 1 },
  { "outputfolder", FOLDER, 1 },
  { "prefix", PREFIX, 1 },
  { "delimiter", DELIMITER, 1 },
  { "range", RANGE, 2 },
  { "marks", MARKS, 2 },
  { "region", REGION, 1 },
  { "exporterconfig", CONFIG, 1 },
  { "regionsxml", REGIONS_XML, MANY },
  { "help", HELP, 0 },
  { "h", HELP, 0 },
  { "?", HELP, 0 },
  { "tle", IGNORED, 0 },
  { "tti", IGNORED, 0 },
  { "symbols", SHARED, 0 },
  { "together", SHARED, 0 },
  { "symbol-path", SHARED, 1 },
  { "stack-tags", SHARED, 1 },
  { "regions", SHARED, 1 },
  { "manifest", SHARED, 1 },
  { "tmf", SHARED, 1 },
  { "tables", SHARED, 1 },
};

typedef struct
{
  GbExportOptions *options;
  GPtrArray *traces;
  GPtrArray *configs;
  GStrvBuilder *shared;
  GbExportJob usual; /* has the range */
} Parser;

/* On Windows a flag may start with a slash; here most such words are paths. */
static gboolean
is_flag (const char *word)
{
  for (gsize i = 0; word[0] == '/' && i < G_N_ELEMENTS (flags); i++)
    if (g_ascii_strcasecmp (word + 1, flags[i].name) == 0)
      return TRUE;
  return word[0] == '-' && word[1] != '\0' && !g_ascii_isdigit (word[1]);
}

/* Windows does not mind the case of a name, nor its slashes, so scripts from there do not either. */
static char *
find_file (const char *folder, const char *name)
{
  g_autofree char *plain = g_path_is_absolute (name) || g_str_equal (folder, ".")
                             ? g_strdup (name)
                             : g_build_filename (folder, name, NULL);
  char *found = g_file_test (plain, G_FILE_TEST_EXISTS) ? NULL : gb_find_windows_path (folder, name);

  return found != NULL ? found : g_steal_pointer (&plain);
}

static const GbProfile *
load_profile (const Parser *parser, const char *folder, const char *name, GError **error)
{
  g_autofree char *path = find_file (folder, name);
  GbProfile *profile = gb_profile_load (path, error);

  if (profile == NULL)
    return NULL;
  g_ptr_array_add (parser->options->profiles, profile);
  gb_naming_options_add_profile (profile);
  return profile;
}

/* wpaexporter reads a number with no unit as nanoseconds. One that has a fraction or is below @least_bare_ns
 * was probably meant in another unit, and is refused. */
static gboolean
parse_time (const char *text, gint64 least_bare_ns, gint64 *time_ns, GError **error)
{
  GbQuantity quantity;

  if (!gb_time_parse (text, 1, time_ns, error))
    return FALSE;
  if (!gb_quantity_parse (text, &quantity) || quantity.dimension != GB_DIMENSION_NONE ||
      (quantity.digits % quantity.divisor == 0 && *time_ns >= least_bare_ns))
    return TRUE;
  g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
               _ ("“%s” in the range would be nanoseconds; give its unit, as in “%ss”"), text, text);
  return FALSE;
}

static gboolean
parse_range (const char *start, const char *end, GbExportJob *job, GError **error)
{
  job->has_range = TRUE;
  job->range = (GbRange){ -GB_TIME_LIMIT, GB_TIME_LIMIT };
  if ((start != NULL && !parse_time (start, -GB_TIME_LIMIT, &job->range.start_ns, error)) ||
      (end != NULL && !parse_time (end, GB_NS_PER_MS, &job->range.end_ns, error)))
    return FALSE;
  if (gb_range_length (job->range) <= 0)
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("the range must end after it starts, but %s is not after %s"), end, start);
  return gb_range_length (job->range) > 0;
}

static gboolean
parse_delimiter (const char *text, char *delimiter, GError **error)
{
  *delimiter = (char) (g_str_equal (text, "\\t") || g_ascii_strcasecmp (text, "tab") == 0 ? '\t'
                       : strlen (text) == 1 && strchr ("\"\r\n", *text) == NULL           ? *text
                                                                                          : '\0');
  if (*delimiter == '\0')
    g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                 _ ("-delimiter needs one character other than a quote, not “%s”"), text);
  return *delimiter != '\0';
}

static gboolean
apply_flag (Parser *parser, guint flag, char **values, guint n_values, GError **error)
{
  GbExportOptions *options = parser->options;
  g_autofree char *shared = g_strconcat ("--", flags[flag].name, NULL);

  switch (flags[flag].meaning)
    {
    case INPUT:
    case CONFIG:
      for (guint i = 0; i < n_values; i++)
        g_ptr_array_add (flags[flag].meaning == INPUT ? parser->traces : parser->configs, values[i]);
      break;
    case PROFILE:
      return load_profile (parser, ".", values[0], error) != NULL;
    case FOLDER:
      options->folder = g_strdelimit (values[0], "\\", G_DIR_SEPARATOR);
      break;
    case PREFIX:
      options->prefix = values[0];
      break;
    case DELIMITER:
      return parse_delimiter (values[0], &options->delimiter, error);
    case RANGE:
      return parse_range (values[0], values[1], &parser->usual, error);
    case MARKS:
      memcpy (options->marks, values, sizeof options->marks);
      break;
    case REGION:
      options->region = values[0];
      break;
    case REGIONS_XML:
      for (guint i = 0; i < n_values; i++)
        {
          g_autofree char *path = find_file (".", values[i]);

          g_strv_builder_add_many (parser->shared, "--regions", path, NULL);
        }
      break;
    case HELP:
      options->wants_help = TRUE;
      break;
    case SHARED:
      g_strv_builder_add_many (parser->shared, shared, n_values > 0 ? values[0] : NULL, NULL);
      break;
    case IGNORED:
      break;
    }
  return TRUE;
}

static gboolean
find_flag (const char *word, guint *flag, GError **error)
{
  const char *names[G_N_ELEMENTS (flags) + 1] = { NULL };
  const char *name = word + strspn (word, "-/");

  for (*flag = 0; *flag < G_N_ELEMENTS (flags); ++*flag)
    if (g_ascii_strcasecmp (name, names[*flag] = flags[*flag].name) == 0)
      return TRUE;
  g_autofree char *suggestion = gb_suggestion_write (name, names, "-");

  g_set_error (error, GB_ERROR, GB_ERROR_USAGE, _ ("export has no flag %s; %s"), word, suggestion);
  return FALSE;
}

static gboolean
parse_words (Parser *parser, char **words, GError **error)
{
  while (*words != NULL)
    {
      guint flag = 0;
      guint count = 0;

      if (is_flag (*words) && !find_flag (*words++, &flag, error))
        return FALSE;
      /* A prefix or a mark may start with a dash. */
      while (count < flags[flag].n_values && words[count] != NULL &&
             (flags[flag].n_values != MANY || !is_flag (words[count])))
        count++;
      if (count < (flags[flag].n_values == MANY ? 1 : flags[flag].n_values))
        {
          g_set_error (error, GB_ERROR, GB_ERROR_USAGE,
                       flags[flag].n_values == 2 ? _ ("-%s needs two values") : _ ("-%s needs a value"),
                       flags[flag].name);
          return FALSE;
        }
      if (!apply_flag (parser, flag, words, count, error))
        return FALSE;
      words += count;
    }
  return TRUE;
}

static void
add_job (const Parser *parser, GbExportJob job, const char *folder, const char *trace, const char *label)
{
  GArray *jobs = parser->options->jobs;

  job.trace = find_file (folder, trace);
  job.label = label != NULL ? g_strdup (label) : g_path_get_basename (job.trace);
  parser->options->has_several_traces |=
    jobs->len > 0 && !g_str_equal (g_array_index (jobs, GbExportJob, 0).trace, job.trace);
  g_array_append_val (jobs, job);
}

/* NULL for what is absent, an object or an array. A number counts as its text. */
static const char *
get_text (json_object *object, const char *name)
{
  json_object *member = json_object_object_get (object, name);

  return json_object_is_type (member, json_type_object) || json_object_is_type (member, json_type_array)
           ? NULL
           : json_object_get_string (member);
}

/* Empty for what is absent or no array. */
static GList *
list_items (json_object *object, const char *name)
{
  json_object *array = json_object_object_get (object, name);
  GList *items = NULL;

  for (gsize i = json_object_is_type (array, json_type_array) ? json_object_array_length (array) : 0;
       i-- > 0;)
    items = g_list_prepend (items, json_object_array_get_idx (array, i));
  return items;
}

static gboolean
add_configured_job (const Parser *parser, const char *folder, json_object *root, json_object *use,
                    const GbProfile *profile, GError **error)
{
  g_autoptr (GList) names = list_items (root, "TraceNames");
  const char *key = get_text (use, "Name");
  const char *start = get_text (json_object_object_get (use, "TimeRange"), "Start");
  const char *end = get_text (json_object_object_get (use, "TimeRange"), "End");
  GbExportJob job = parser->usual;

  job.profile = profile;
  if ((start != NULL || end != NULL) && !parse_range (start, end, &job, error))
    return FALSE;
  for (const GList *item = names; item != NULL && key != NULL; item = item->next)
    {
      const char *name = get_text (item->data, "Key");
      const char *trace = get_text (item->data, "Value");

      if (g_strcmp0 (name, key) == 0 && trace != NULL)
        {
          add_job (parser, job, folder, trace, key);
          return TRUE;
        }
    }
  g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("TraceNames has no trace “%s”"), key != NULL ? key : "");
  return FALSE;
}

/* json-c also accepts comments, single quotes and trailing commas, which hand-written files have. */
static gboolean
parse_json (const char *text, json_object **root, GError **error)
{
  g_autoptr (json_tokener) tokener = json_tokener_new ();
  int line = 1;

  *root = json_tokener_parse_ex (tokener, text, -1);

  const enum json_tokener_error fault = json_tokener_get_error (tokener);
  const gsize end = MIN (json_tokener_get_parse_end (tokener), strlen (text));

  if (fault == json_tokener_success && text[end] == '\0')
    return TRUE;
  for (gsize i = 0; i < end; i++)
    line += text[i] == '\n';
  g_set_error (
    error, GB_ERROR, GB_ERROR_PROFILE, _ ("line %d: %s"), line,
    json_tokener_error_desc (fault != json_tokener_success ? fault : json_tokener_error_parse_unexpected));
  return FALSE;
}

static gboolean
read_config (const Parser *parser, const char *folder, const char *data, gsize size, GError **error)
{
  g_autoptr (json_object) root = NULL;
  g_autofree char *text = gb_encoding_decode (data, size, NULL, error);
  guint n_jobs = parser->options->jobs->len;

  if (text == NULL || !parse_json (text, &root, error))
    return FALSE;

  g_autoptr (GList) profiles = list_items (root, "Profiles");

  for (const GList *item = profiles; item != NULL; item = item->next)
    {
      const char *name = get_text (item->data, "Name");
      g_autoptr (GList) uses = list_items (item->data, "Traces");
      const GbProfile *profile = load_profile (parser, folder, name != NULL ? name : "", error);

      if (profile == NULL)
        return FALSE;
      for (const GList *use = uses; use != NULL; use = use->next)
        if (!add_configured_job (parser, folder, root, use->data, profile, error))
          return FALSE;
    }
  if (parser->options->jobs->len == n_jobs)
    g_set_error_literal (error, GB_ERROR, GB_ERROR_PROFILE, _ ("it names no Profiles with Traces"));
  return parser->options->jobs->len > n_jobs;
}

static gboolean
make_jobs (const Parser *parser, GError **error)
{
  const GPtrArray *profiles = parser->options->profiles;

  if ((parser->traces->len == 0) != (profiles->len == 0) || parser->traces->len + parser->configs->len == 0)
    {
      g_set_error_literal (error, GB_ERROR, GB_ERROR_USAGE,
                           _ ("export needs -i TRACE and -profile FILE, or -exporterconfig FILE; see "
                              "“goldbar-cli export -help”"));
      return FALSE;
    }
  for (guint i = 0; i < parser->traces->len * profiles->len; i++)
    {
      GbExportJob job = parser->usual;

      job.profile = profiles->pdata[i % profiles->len];
      add_job (parser, job, ".", parser->traces->pdata[i / profiles->len], NULL);
    }
  for (guint i = 0; i < parser->configs->len; i++)
    {
      g_autofree char *path = find_file (".", parser->configs->pdata[i]);
      g_autofree char *folder = g_path_get_dirname (path);
      gsize size;
      g_autofree char *data = gb_files_read (path, &size, error);

      if (data != NULL && read_config (parser, folder, data, size, error))
        continue;
      if (data != NULL)
        g_prefix_error (error, "%s: ", path);
      return FALSE;
    }
  return TRUE;
}

static void
clear_job (gpointer data)
{
  g_free (((GbExportJob *) data)->trace);
  g_free (((GbExportJob *) data)->label);
}

gboolean
gb_export_options_parse (GbExportOptions *options, char **arguments, GError **error)
{
  g_autoptr (GPtrArray) traces = g_ptr_array_new ();
  g_autoptr (GPtrArray) configs = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) shared = g_strv_builder_new ();
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  Parser parser = { options, traces, configs, shared };

  *options = (GbExportOptions){ g_array_new (FALSE, FALSE, sizeof (GbExportJob)),
                                g_ptr_array_new_with_free_func ((GDestroyNotify) gb_profile_free),
                                .folder = ".", "", ',' };
  g_array_set_clear_func (options->jobs, clear_job);
  g_strv_builder_add (shared, arguments[0]);
  if (!parse_words (&parser, arguments + 1, error))
    return FALSE;

  g_auto (GStrv) words = g_strv_builder_end (shared);

  g_option_context_add_main_entries (context, gb_naming_option_entries, NULL);
  g_option_context_add_main_entries (context, gb_schema_option_entries, NULL);
  return options->wants_help || (g_option_context_parse_strv (context, &words, error) &&
                                 gb_schema_options_load_tables (error) && make_jobs (&parser, error));
}

void
gb_export_options_clear (GbExportOptions *options)
{
  g_clear_pointer (&options->jobs, g_array_unref);
  g_clear_pointer (&options->profiles, g_ptr_array_unref);
}
