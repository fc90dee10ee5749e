/* Reads where a definition's rows come from: its source and its lookups. */
#include "model/base/gb-guid.h"
#include "model/base/gb-suggestion.h"
#include "model/base/gb-text.h"
#include "model/definitions/gb-definition-reader.h"

#define MAX_CONDITIONS 4
#define MAX_KEY_FIELDS 6

static const char *const source_names[] = { "Events", "Pairs", "Steps", "Sql", NULL };

/* By GbEventPart. Those that are empty have no meaning outside the store. */
static const char *const part_names[] = { "etw:Time",
                                          "etw:Cpu",
                                          "etw:Thread",
                                          "etw:Process",
                                          "",
                                          "",
                                          "",
                                          "etw:ActivityId",
                                          "etw:RelatedActivityId",
                                          "etw:Id",
                                          "etw:Opcode",
                                          "etw:Version",
                                          "etw:ProviderName",
                                          "etw:EventName",
                                          NULL };

static GbFieldName *
new_field (GbReader *reader, GbFieldName field)
{
  GbFieldName *added = g_memdup2 (&field, sizeof field);

  added->number = reader->definition->fields->len;
  g_ptr_array_add (reader->definition->fields, added);
  return added;
}

const GbFieldName *
gb_reader_add_field (GbReader *reader, const GbElement *element, const char *const *names, guint64 selectors)
{
  GbFieldName *field =
    new_field (reader, (GbFieldName){ GB_PART_PAYLOAD, names, .selectors = selectors, element->line });

  if (names[0] == NULL || g_ascii_strncasecmp (names[0], "etw:", strlen ("etw:")) != 0)
    return field;
  for (field->part = 0; field->part < GB_PART_PAYLOAD; field->part++)
    if (gb_text_names_match (part_names[field->part], names[0]))
      return field;
  g_autofree char *suggestion = gb_suggestion_write (names[0], part_names, NULL);

  gb_reader_fail (reader, element, _ ("events have no “%s”; %s"), names[0], suggestion);
  return field;
}

void
gb_reader_add_part (GbReader *reader, guint list, GbEventPart part, const char *array)
{
  GArray *values = reader->definition->lists[list].values;

  for (guint i = 0; i < values->len; i++)
    if (g_str_equal (g_array_index (values, GbEventValue, i).array, array))
      return;
  g_array_append_vals (values, &(GbEventValue){ array, new_field (reader, (GbFieldName){ part }) }, 1);
}

static GbKey
read_key (GbReader *reader, const GbElement *element, guint64 selectors)
{
  const char *const *names = gb_reader_get_list (reader, element, "Key");
  const GbFieldName **key = gb_reader_keep (reader, g_new0 (const GbFieldName *, MAX_KEY_FIELDS + 1));

  if (g_strv_length ((char **) names) > MAX_KEY_FIELDS)
    gb_reader_fail (reader, element, _ ("%s may have at most %u of %s"), "Key", MAX_KEY_FIELDS, "Field");
  for (guint i = 0; names[i] != NULL && reader->error == NULL; i++)
    {
      const char *const one[] = { names[i], NULL };

      key[i] = gb_reader_add_field (reader, element, gb_reader_keep (reader, g_memdup2 (one, sizeof one)),
                                    selectors);
    }
  return key;
}

static GbCondition
read_condition (GbReader *reader, const GbElement *element, guint64 selector)
{
  const gboolean is_negated = gb_element_get (element, "IsNot") != NULL;
  const char *attribute = is_negated ? "IsNot" : "Is";

  gb_reader_allow (reader, element, GB_NAMES ("Field", attribute), GB_NO_NAMES);
  gb_reader_require (reader, element, "Field");
  gb_reader_require (reader, element, attribute);
  return (GbCondition){ gb_reader_add_field (reader, element, gb_reader_get_list (reader, element, "Field"),
                                             selector),
                        gb_reader_get_list (reader, element, attribute),
                        gb_reader_get_numbers (reader, element, attribute, FALSE), is_negated };
}

/* A GUID is compared as text, so it gets one spelling. */
static const char *const *
read_providers (GbReader *reader, const GbElement *element)
{
  const char **providers = (const char **) gb_reader_get_list (reader, element, "Provider");
  GbGuid guid;

  gb_reader_require (reader, element, "Provider");
  for (guint i = 0; providers[i] != NULL; i++)
    if (gb_guid_parse (providers[i], &guid))
      providers[i] = gb_guid_format (&guid, gb_reader_keep (reader, g_malloc (GB_GUID_TEXT_SIZE)));
  return providers;
}

static guint
count_fields (GbKey key)
{
  guint count = 0;

  while (key[count] != NULL)
    count++;
  return count;
}

static void
read_selector (GbReader *reader, const GbElement *element, const GbElement *parent, GbEventList *list)
{
  GbDefinition *definition = reader->definition;
  const guint n_conditions = gb_reader_count (reader, element, "Where", MAX_CONDITIONS);
  const gboolean has_key = !gb_element_is (parent, "Events");

  if (definition->n_selectors == GB_DEFINITION_MAX_SELECTORS)
    gb_reader_fail (reader, element, _ ("%s may have at most %u of %s"), "Table", GB_DEFINITION_MAX_SELECTORS,
                    "Event, Start, Stop");
  gb_reader_allow (reader, element,
                   GB_NAMES ("Provider", "Id", "Opcode", "Version", "Name", has_key ? "Key" : NULL,
                             gb_element_is (element, "Start") ? "IfOpen" : NULL),
                   GB_NAMES ("Where"));
  if (reader->error != NULL || definition->n_selectors >= GB_DEFINITION_MAX_SELECTORS)
    return;

  const guint64 bit = G_GUINT64_CONSTANT (1) << definition->n_selectors;
  GbCondition *conditions = gb_reader_keep (reader, g_new0 (GbCondition, MAX_CONDITIONS));
  GbSelector *selector = &definition->selectors[definition->n_selectors++];

  list->selectors |= bit;
  for (guint i = 0; i < n_conditions; i++)
    conditions[i] = read_condition (reader, element->children->pdata[i], bit);
  *selector =
    (GbSelector){ read_providers (reader, element),
                  gb_reader_get_list (reader, element, "Name"),
                  gb_reader_get_numbers (reader, element, "Id", TRUE),
                  gb_reader_get_numbers (reader, element, "Opcode", TRUE),
                  gb_reader_get_numbers (reader, element, "Version", TRUE),
                  conditions,
                  n_conditions,
                  read_key (reader, gb_element_get (element, "Key") != NULL ? element : parent, bit),
                  gb_reader_choose (reader, element, "IfOpen", GB_NAMES ("Skip", "Start")) == 0 };
  if (count_fields (selector->key) != g_strv_length ((char **) gb_reader_get_list (reader, parent, "Key")))
    gb_reader_fail (reader, element, _ ("this Key needs as many fields as that of %s"), parent->name);
}

/* Of the children of @parent that are named @child_name. */
static GbEventList *
read_list (GbReader *reader, const GbElement *parent, const char *child_name, const char *name)
{
  const guint number = reader->definition->n_lists++;
  GbEventList *list = &reader->definition->lists[number];

  *list = (GbEventList){ name, .values = g_array_new (FALSE, FALSE, sizeof (GbEventValue)) };
  gb_reader_add_part (reader, number, GB_PART_TIME, number == GB_LIST_START ? "start" : "time");
  gb_reader_add_part (reader, number, GB_PART_BODY, "body");
  if (!gb_element_is (parent, "Events"))
    g_array_append_vals (list->values, &(GbEventValue){ "key" }, 1);
  for (guint i = 0; i < parent->children->len; i++)
    if (gb_element_is (parent->children->pdata[i], child_name))
      read_selector (reader, parent->children->pdata[i], parent, list);
  if (list->selectors == 0 && (number != GB_LIST_STOP || reader->definition->source == GB_SOURCE_PAIRS))
    gb_reader_fail (reader, parent, _ ("%s needs “%s”"), parent->name, child_name);
  return list;
}

guint
gb_reader_choose_list (GbReader *reader, const GbElement *element)
{
  const GbDefinition *definition = reader->definition;
  const char *names[GB_MAX_LISTS + 1] = { NULL };

  for (guint i = 0; i < definition->n_lists; i++)
    names[i] = definition->lists[i].name;

  const int list = gb_reader_choose (reader, element, "From", names);

  if (list > 0 && definition->lists[list].selectors == 0)
    gb_reader_fail (reader, element, _ ("%s needs “%s”"), "From", "Stop");
  return MAX (list, GB_LIST_START);
}

static void
read_lookup (GbReader *reader, const GbElement *element)
{
  GbDefinition *definition = reader->definition;
  const GbEventList *from = &definition->lists[gb_reader_choose_list (reader, element)];
  const char *name = gb_reader_require (reader, element, "Name");
  const int when =
    gb_reader_choose (reader, element, "When", GB_NAMES ("Nearest", "Before", "After", "During", "Onward"));

  gb_reader_allow (reader, element, GB_NAMES ("Name", "Key", "From", "When"), GB_NAMES ("Event"));
  for (guint i = 0; i < definition->n_lists; i++)
    if (gb_text_names_match (definition->lists[i].name, name))
      gb_reader_fail (reader, element, _ ("the name “%s” is taken"), name);

  GbEventList *list = read_list (reader, element, "Event", name);

  list->when = MAX (when, GB_WHEN_NEAREST);
  list->row_keys = gb_reader_keep (reader, g_strdup_printf ("key %u", definition->n_lists));
  g_array_append_vals (
    from->values, &(GbEventValue){ list->row_keys, .key = read_key (reader, element, from->selectors) }, 1);
}

static void
note_yielding_starts (GbReader *reader)
{
  GbDefinition *definition = reader->definition;

  for (guint i = 0; i < definition->n_selectors && definition->yields_value == 0; i++)
    if (definition->selectors[i].yields)
      {
        definition->yields_value = definition->lists[GB_LIST_START].values->len;
        gb_reader_add_part (reader, GB_LIST_START, GB_PART_YIELDS, "yields");
      }
}

static void
read_events (GbReader *reader, const GbElement *element)
{
  GbDefinition *definition = reader->definition;
  const gboolean is_pairs = definition->source == GB_SOURCE_PAIRS;
  const gboolean is_steps = definition->source == GB_SOURCE_STEPS;
  const char *start_name = is_pairs ? "Start" : "Event";

  definition->has_ends = definition->table.is_paired = is_pairs || is_steps;
  gb_reader_allow (reader, element, GB_NAMES (definition->has_ends ? "Key" : NULL, is_pairs ? "Open" : NULL),
                   GB_NAMES (start_name, definition->has_ends ? "Stop" : NULL));
  if (is_pairs)
    gb_reader_require (reader, element, "Key");
  definition->open_is_instant =
    gb_reader_choose (reader, element, "Open", GB_NAMES ("Instant", "Lasting")) == 0;
  read_list (reader, element, start_name, "Start");
  read_list (reader, element, "Stop", "Stop");
  gb_reader_add_part (reader, GB_LIST_START, GB_PART_KIND, "kind");
  gb_reader_add_part (reader, GB_LIST_START, GB_PART_THREAD, "thread");
  note_yielding_starts (reader);
  gb_reader_count (reader, definition->root, "Lookup", GB_DEFINITION_MAX_LOOKUPS);
  for (guint i = 0; i < definition->root->children->len && reader->error == NULL; i++)
    if (gb_element_is (definition->root->children->pdata[i], "Lookup"))
      read_lookup (reader, definition->root->children->pdata[i]);
}

void
gb_reader_read_source (GbReader *reader)
{
  GbDefinition *definition = reader->definition;
  const GbElement *element = NULL;
  guint count = 0;

  for (guint i = 0; i < definition->root->children->len && count < 2; i++)
    for (GbSourceKind kind = 0; source_names[kind] != NULL; kind++)
      if (gb_element_is (definition->root->children->pdata[i], source_names[kind]))
        {
          element = definition->root->children->pdata[i];
          definition->source = kind;
          count++;
        }
  if (count != 1)
    gb_reader_fail (reader, element != NULL ? element : definition->root,
                    _ ("a Table needs exactly one of Events, Pairs, Steps and Sql"));
  else if (definition->source != GB_SOURCE_SQL)
    read_events (reader, element);
  else
    {
      definition->query = element;
      gb_reader_allow (reader, element, GB_NO_NAMES, GB_NO_NAMES);
      if (element->text == NULL)
        gb_reader_fail (reader, element, _ ("%s needs “%s”"), "Sql", "SELECT");
      if (gb_element_find (definition->root, "Lookup") != NULL)
        gb_reader_fail (reader, gb_element_find (definition->root, "Lookup"),
                        _ ("a table from Sql cannot have “%s”"), "Lookup");
    }
}
