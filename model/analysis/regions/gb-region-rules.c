/* InstrumentationManifest/Instrumentation/Regions/RegionRoot/Region...; docs/regions.md has the elements. */
#include "model/analysis/regions/gb-region-rules.h"

#include "model/base/gb-element.h"
#include "model/base/gb-error.h"
#include "model/base/gb-files.h"

#include <glib/gi18n.h>

#define MAX_NOTES 50

typedef struct
{
  GbRegionRules *rules;
  const char *file;
} Reader;

static void
clear_rule (gpointer data)
{
  GbRegionRule *rule = data;

  g_array_unref (rule->ends.fields);
  g_array_unref (rule->with_parent.fields);
  g_array_unref (rule->with_itself.fields);
  g_array_unref (rule->naming);
  g_ptr_array_unref (rule->metadata);
}

static void
clear_trigger (gpointer trigger)
{
  g_array_unref (((GbRegionTrigger *) trigger)->tests);
}

GbRegionRules *
gb_region_rules_new (void)
{
  GbRegionRules *rules = g_atomic_rc_box_new (GbRegionRules);

  *rules = (GbRegionRules){ g_array_new (FALSE, FALSE, sizeof (GbRegionRule)),
                            g_array_new (FALSE, FALSE, sizeof (GbRegionTrigger)),
                            g_ptr_array_new_with_free_func (g_free), g_string_chunk_new (1 << 12),
                            g_ptr_array_new_with_free_func ((GDestroyNotify) gb_pattern_free) };
  g_array_set_clear_func (rules->rules, clear_rule);
  g_array_set_clear_func (rules->triggers, clear_trigger);
  return rules;
}

GbRegionRules *
gb_region_rules_ref (GbRegionRules *rules)
{
  return g_atomic_rc_box_acquire (rules);
}

static void
clear_rules (gpointer data)
{
  GbRegionRules *rules = data;

  g_array_unref (rules->rules);
  g_array_unref (rules->triggers);
  g_ptr_array_unref (rules->notes);
  g_string_chunk_free (rules->texts);
  g_ptr_array_unref (rules->patterns);
}

void
gb_region_rules_unref (GbRegionRules *rules)
{
  g_atomic_rc_box_release_full (rules, clear_rules);
}

void
gb_trace_set_regions (GbTrace *trace, GbRegionRules *rules)
{
  gb_trace_hold_regions (trace, rules != NULL ? gb_region_rules_ref (rules) : NULL,
                         (GDestroyNotify) gb_region_rules_unref);
}

/* Notes a wrong region, so that the rest of the file can still be used. Returns FALSE. */
static gboolean
note (const Reader *reader, const GbElement *element, const char *fault, const char *detail)
{
  if (reader->rules->notes->len < MAX_NOTES)
    g_ptr_array_add (reader->rules->notes,
                     g_strdup_printf (_ ("%s: line %u: %s “%s”; this part of a region is left out."),
                                      reader->file, element->line, fault, detail != NULL ? detail : ""));
  return FALSE;
}

static const char *
get_text (const Reader *reader, const GbElement *element, const char *attribute)
{
  const char *text = gb_element_get (element, attribute);

  return text != NULL ? g_string_chunk_insert_const (reader->rules->texts, text) : NULL;
}

static gboolean
has_value (const GbElement *element, const char *attribute, const char *value)
{
  const char *text = gb_element_get (element, attribute);

  return text != NULL && g_ascii_strcasecmp (text, value) == 0;
}

static gboolean
read_guid (const Reader *reader, const GbElement *element, const char *attribute, GbGuid *guid)
{
  const char *text = gb_element_get (element, attribute);
  g_autofree char *bare = g_strstrip (g_strdup (text != NULL ? text : ""));

  return gb_guid_parse (bare, guid) || note (reader, element, _ ("a GUID was expected, not"), text);
}

static gboolean
read_number (const Reader *reader, const GbElement *element, const char *attribute, gint32 *number)
{
  const char *text = gb_element_get (element, attribute);
  char *end = NULL;
  guint64 value = text != NULL ? g_ascii_strtoull (text, &end, strpbrk (text, "xX") != NULL ? 16 : 10) : 0;

  *number = text != NULL ? (gint32) value : -1;
  return text == NULL || (end != text && value <= G_MAXUINT16) ||
         note (reader, element, _ ("a number was expected, not"), text);
}

static gboolean
read_pattern (const Reader *reader, const GbElement *element, const char *text, GbPattern **pattern)
{
  *pattern = text != NULL ? gb_pattern_new (text, text, GB_PATTERN_ANY_PART) : NULL;
  if (*pattern != NULL)
    g_ptr_array_add (reader->rules->patterns, *pattern);
  return text == NULL || *pattern != NULL ||
         note (reader, element, _ ("a regular expression was expected, not"), text);
}

static gboolean
read_tests (const Reader *reader, const GbElement *parent, GArray *tests)
{
  for (guint i = 0; i < parent->children->len; i++)
    {
      const GbElement *element = parent->children->pdata[i];
      GbFieldTest test = { get_text (reader, element, "FieldName"),
                           get_text (reader, element, "FieldValue") };

      if (!gb_element_is (element, "PayloadIdentifier"))
        continue;
      if (test.field == NULL || test.value == NULL)
        return note (reader, element, _ ("a FieldName and a FieldValue are needed in"), element->name);
      test.relation = has_value (element, "FieldValueRelationship", "Contains")         ? GB_RELATION_CONTAINS
                      : has_value (element, "FieldValueRelationship", "DoesNotContain") ? GB_RELATION_LACKS
                      : has_value (element, "FieldValueRelationship", "RegEx")          ? GB_RELATION_MATCHES
                                                                                        : GB_RELATION_EQUALS;
      if (test.relation == GB_RELATION_MATCHES && !read_pattern (reader, element, test.value, &test.pattern))
        return FALSE;
      g_array_append_val (tests, test);
    }
  return TRUE;
}

static gboolean
read_trigger (const Reader *reader, const GbElement *holder, const GbElement *element,
              GbRegionTrigger *trigger)
{
  const char *multiplier = gb_element_get (element, "Multiplier");

  trigger->is_region = gb_element_is (element, "Region");
  trigger->takes_stop = gb_element_get (element, "Endpoint") != NULL
                          ? !has_value (element, "Endpoint", "Start")
                          : trigger->role == GB_ROLE_START;
  if (trigger->is_region)
    return read_guid (reader, element, "RegionGuid", &trigger->guid);
  trigger->name = get_text (reader, element, "Name");
  trigger->duration_field =
    gb_element_is (element, "Duration") ? get_text (reader, element, "Duration") : NULL;
  trigger->ns_per_unit = multiplier != NULL ? g_ascii_strtod (multiplier, NULL) : 1;
  return read_guid (reader, element, "Provider", &trigger->guid) &&
         read_number (reader, element, "Id", &trigger->id) &&
         read_number (reader, element, "Version", &trigger->version) &&
         read_number (reader, element, "Opcode", &trigger->opcode) &&
         read_number (reader, element, "Task", &trigger->task) &&
         read_tests (reader, holder, trigger->tests) && read_tests (reader, element, trigger->tests);
}

static GbRegionRole
read_role (const GbElement *holder, const GbElement *element)
{
  static const char *const types[] = { "In", "Out", "InPost", "OutPost", "InPrev", "OutPrev" };

  if (!gb_element_is (holder, "Filter"))
    return gb_element_is (holder, "Start") ? GB_ROLE_START : GB_ROLE_STOP;
  for (guint i = 0; i < G_N_ELEMENTS (types); i++)
    if (has_value (element, "Type", types[i]) || has_value (holder, "Type", types[i]))
      return GB_ROLE_KEEP_IF_ANY + i;
  return GB_ROLE_DROP_IF_ANY;
}

static void
read_triggers (const Reader *reader, const GbElement *holder, GbRegionRule *rule)
{
  for (guint i = 0; i < holder->children->len; i++)
    {
      const GbElement *element = holder->children->pdata[i];

      if (!gb_element_is (element, "Event") && !gb_element_is (element, "Duration") &&
          !gb_element_is (element, "Region"))
        continue;

      GbRegionTrigger trigger = { reader->rules->rules->len, read_role (holder, element),
                                  .tests = g_array_new (FALSE, FALSE, sizeof (GbFieldTest)) };

      rule->is_container &= trigger.role > GB_ROLE_STOP;
      if (read_trigger (reader, holder, element, &trigger))
        rule->n_triggers = g_array_append_val (reader->rules->triggers, trigger)->len - rule->first_trigger;
      else
        clear_trigger (&trigger);
    }
}

static GbAgreement
read_agreement (const Reader *reader, const GbElement *region, const char *name)
{
  const GbElement *element = gb_element_find_local (gb_element_find_local (region, "Match"), name);
  GbAgreement agreement = { element != NULL, has_value (element, "TID", "true"),
                            has_value (element, "PID", "true"), has_value (element, "AID", "true"),
                            g_array_new (FALSE, FALSE, sizeof (GbFieldPair)) };

  for (guint i = 0; element != NULL && i < element->children->len; i++)
    {
      const GbElement *payload = element->children->pdata[i];
      const char *target = get_text (reader, payload, "TargetFieldName");
      GbFieldPair pair = { { get_text (reader, payload, "FieldName") } };

      pair.fields[1] = target != NULL ? target : pair.fields[0];
      if (pair.fields[0] != NULL &&
          read_pattern (reader, payload, gb_element_get (payload, "FieldValueRegEx"), &pair.patterns[0]) &&
          read_pattern (reader, payload, gb_element_get (payload, "TargetFieldValueRegEx"),
                        &pair.patterns[1]))
        g_array_append_val (agreement.fields, pair);
    }
  return agreement;
}

static void
read_naming (const Reader *reader, const GbElement *naming, GArray *parts)
{
  for (guint i = 0; i < naming->children->len; i++)
    {
      const GbElement *element = naming->children->pdata[i];
      GbNamePart part = { get_text (reader, element, "NameField"), get_text (reader, element, "Type"),
                          !has_value (element, "InstanceEndpoint", "Stop"),
                          !has_value (element, "InstanceEndpoint", "Start"),
                          .texts = { get_text (reader, element, "IfRelationFalse"),
                                     get_text (reader, element, "IfRelationTrue") } };

      if (part.field != NULL ||
          (gb_element_is (element, "RegionBased") && read_guid (reader, element, "RegionGuid", &part.region)))
        g_array_append_val (parts, part);
    }
}

/* The XML's limit on depth bounds this recursion. */
static void
read_region (const Reader *reader, const GbElement *element, guint32 parent, guint32 depth)
{
  GbRegionRules *rules = reader->rules;
  guint32 index = rules->rules->len;
  GbRegionRule rule = { .name = get_text (reader, element, "Name"),
                        get_text (reader, element, "FriendlyName"),
                        reader->file,
                        parent,
                        depth,
                        TRUE,
                        rules->triggers->len,
                        0,
                        read_agreement (reader, element, "Event"),
                        read_agreement (reader, element, "Parent"),
                        read_agreement (reader, element, "SelfNest"),
                        g_array_new (FALSE, FALSE, sizeof (GbNamePart)),
                        g_ptr_array_new () };

  read_guid (reader, element, "Guid", &rule.guid);
  rule.name = rule.name != NULL ? rule.name : rule.friendly_name != NULL ? rule.friendly_name : "Region";
  rule.friendly_name = rule.friendly_name != NULL ? rule.friendly_name : rule.name;
  for (guint i = 0; i < element->children->len; i++)
    {
      const GbElement *child = element->children->pdata[i];

      if (gb_element_is (child, "Start") || gb_element_is (child, "Stop") || gb_element_is (child, "Filter"))
        read_triggers (reader, child, &rule);
      else if (gb_element_is (child, "Naming"))
        read_naming (reader, child, rule.naming);
      for (guint j = 0; gb_element_is (child, "Metadata") && j < child->children->len; j++)
        {
          const GbElement *item = child->children->pdata[j];

          g_ptr_array_add (rule.metadata,
                           g_string_chunk_insert_const (rules->texts, item->text != NULL ? item->text : ""));
        }
    }
  g_array_append_val (rules->rules, rule);
  for (guint i = 0; i < element->children->len; i++)
    if (gb_element_is (element->children->pdata[i], "Region"))
      read_region (reader, element->children->pdata[i], index, depth + 1);
}

static gboolean
read_roots (const Reader *reader, const GbElement *element)
{
  gboolean has_regions = gb_element_is (element, "Regions");

  if (gb_element_is (element, "RegionRoot") || gb_element_is (element, "Region"))
    {
      read_region (reader, element, GB_NO_RULE, 0);
      return TRUE;
    }
  for (guint i = 0; i < element->children->len; i++)
    has_regions |= read_roots (reader, element->children->pdata[i]);
  return has_regions;
}

gboolean
gb_region_rules_add_data (GbRegionRules *rules, const char *name, const char *data, gsize size,
                          GError **error)
{
  g_autoptr (GbElement) root = gb_element_parse (data, size, error);
  const Reader reader = { rules, g_string_chunk_insert_const (rules->texts, name) };

  if (root != NULL && read_roots (&reader, root))
    return TRUE;
  if (root != NULL)
    g_set_error (error, GB_ERROR, GB_ERROR_PROFILE,
                 _ ("line %u: this is no regions file: it has no RegionRoot"), root->line);
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

gboolean
gb_region_rules_add_file (GbRegionRules *rules, const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  gsize size;
  g_autofree char *data = gb_files_read (path, &size, error);

  return data != NULL && gb_region_rules_add_data (rules, name, data, size, error);
}

void
gb_region_rules_add_files (GbRegionRules *rules, char *const *paths)
{
  for (; *paths != NULL; paths++)
    {
      g_autoptr (GError) error = NULL;

      if (!gb_region_rules_add_file (rules, *paths, &error))
        g_ptr_array_add (rules->notes, g_strdup (error->message));
    }
}

gboolean
gb_region_rules_check (const GbRegionRules *rules, GError **error)
{
  for (guint i = 0; i < rules->patterns->len; i++)
    if (!gb_pattern_check (rules->patterns->pdata[i], error))
      {
        g_prefix_error_literal (error, _ ("in a regions file, "));
        return FALSE;
      }
  return TRUE;
}
