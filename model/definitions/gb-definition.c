#include "model/base/gb-error.h"
#include "model/definitions/gb-definition-reader.h"
#include "model/definitions/gb-definition-rows.h"

gboolean
gb_definition_fail (const GbDefinition *definition, guint line, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *cause = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION, _ ("line %d: %s"), (int) line, cause);
  g_prefix_error (error, "%s: ", definition->path);
  return FALSE;
}

gboolean
gb_number_set_has (GbNumberSet set, GbInt128 number)
{
  for (gsize i = 0; i < set.n_ranges; i++)
    if (number >= set.ends[2 * i] && number <= set.ends[2 * i + 1])
      return TRUE;
  return FALSE;
}

/* Goldbar tells the user to run it, so a stranger's file must not make it just any command. */
static const char *
read_record_command (GbReader *reader, const GbElement *root)
{
  const char *command = gb_reader_get_text (reader, root, "Record", NULL);

  if (command != NULL && !g_regex_match_simple ("^(wpr|xperf) [A-Za-z0-9 _.:!+-]+$", command, 0, 0))
    gb_reader_fail (
      reader, root,
      _ ("Record must be one command of wpr or xperf, with only letters, digits and _ . : ! + -"));
  return command;
}

static void
read_table (GbReader *reader, const GbElement *root)
{
  GbTable *table = &reader->definition->table;

  if (!g_str_equal (root->name, "Table"))
    gb_reader_fail (reader, root, _ ("this is no table definition: a Table was expected, not %s"),
                    root->name);
  gb_reader_allow (reader, root, GB_NAMES ("Name", "Guid", "Category", "Help", "Record"),
                   GB_NAMES ("Events", "Pairs", "Steps", "Sql", "Lookup", "Column", "Preset"));
  table->name = gb_reader_get_name (reader, root);
  table->guid = gb_reader_get_guid (reader, root, table->name);
  table->category = gb_reader_get_text (reader, root, "Category", N_ ("Your Tables"));
  table->help = gb_reader_get_text (reader, root, "Help", N_ ("A table from a definition file."));
  table->record_command = read_record_command (reader, root);
  table->absence =
    table->record_command == NULL ? N_ ("This trace has none of the events that it is made from.") : NULL;
  table->derive = gb_definition_derive;
  table->is_recorded = gb_definition_is_recorded;
  table->explain_lack = gb_definition_explain_lack;
}

GbDefinition *
gb_definition_parse (const char *path, const char *data, gsize size, GError **error)
{
  static void (*const steps[]) (GbReader *) = { gb_reader_read_source, gb_reader_read_columns,
                                                gb_reader_read_presets };
  g_autoptr (GbDefinition) definition = g_new0 (GbDefinition, 1);
  g_autoptr (GError) fault = NULL;
  GbReader reader = { definition };

  definition->path = g_filename_display_name (path);
  definition->memory = g_ptr_array_new_with_free_func (g_free);
  definition->fields = g_ptr_array_new_with_free_func (g_free);
  definition->readable = g_ptr_array_new ();
  definition->needed = g_ptr_array_new ();
  definition->root = gb_element_parse (data, size, &fault);
  if (definition->root == NULL)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_DEFINITION, "%s: %s", definition->path, fault->message);
      return NULL;
    }
  read_table (&reader, definition->root);
  for (gsize i = 0; i < G_N_ELEMENTS (steps) && reader.error == NULL; i++)
    steps[i](&reader);
  if (reader.error == NULL)
    return g_steal_pointer (&definition);
  g_propagate_error (error, reader.error);
  return NULL;
}

void
gb_definition_free (GbDefinition *definition)
{
  for (guint i = 0; i < definition->n_lists; i++)
    g_array_unref (definition->lists[i].values);
  g_clear_pointer (&definition->table.presets, g_ptr_array_unref);
  g_clear_pointer (&definition->root, gb_element_unref);
  g_ptr_array_unref (definition->needed);
  g_ptr_array_unref (definition->readable);
  g_ptr_array_unref (definition->fields);
  g_ptr_array_unref (definition->memory);
  g_free (definition->path);
  g_free (definition);
}
