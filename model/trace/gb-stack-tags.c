#include "model/trace/gb-stack-tags.h"

#include <glib/gi18n.h>

#include "model/base/gb-element.h"
#include "model/base/gb-error.h"
#include "model/base/gb-platform.h"
#include "model/base/gb-sort.h"
#include "model/base/gb-text.h"
#include "resources/gb-tag-resources.h"

#define DEFAULT_RESOURCE "/org/goldbar/Goldbar/tags/default.stacktags"
#define MAX_FILE_BYTES (16 << 20)
/* Limited, as each rule holds a copy of its tag's path. */
#define MAX_TAG_BYTES 1024

struct GbStackTags
{
  GPtrArray *rules;
  guint n_files;
};

static void
free_rule (gpointer data)
{
  GbTagRule *rule = data;

  g_free (rule->tag);
  g_pattern_spec_free (rule->module);
  g_clear_pointer (&rule->function, g_pattern_spec_free);
  g_free (rule);
}

GbStackTags *
gb_stack_tags_new (void)
{
  GbStackTags *tags = g_atomic_rc_box_new0 (GbStackTags);

  tags->rules = g_ptr_array_new_with_free_func (free_rule);
  return tags;
}

GbStackTags *
gb_stack_tags_new_default (void)
{
  GbStackTags *tags = gb_stack_tags_new ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = g_resource_lookup_data (gb_tag_get_resource (), DEFAULT_RESOURCE, 0, &error);

  if (bytes != NULL)
    gb_stack_tags_add_data (tags, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &error);
  g_assert_no_error (error);
  return tags;
}

GbStackTags *
gb_stack_tags_ref (GbStackTags *tags)
{
  return g_atomic_rc_box_acquire (tags);
}

static void
clear_tags (gpointer data)
{
  g_ptr_array_unref (((GbStackTags *) data)->rules);
}

void
gb_stack_tags_unref (GbStackTags *tags)
{
  g_atomic_rc_box_release_full (tags, clear_tags);
}

static gboolean
refuse (const GbElement *element, const char *reason, GError **error)
{
  g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("line %d: %s"), (int) element->line, reason);
  return FALSE;
}

/* Without the spaces around it. */
static char *
copy_attribute (const GbElement *element, const char *attribute, const char *fallback)
{
  const char *value = gb_element_get (element, attribute);

  return g_strstrip (g_strdup (gb_text_is_empty (value) ? fallback : value));
}

static gboolean
read_settings (const GbElement *element, GbTagRule *rule, GError **error)
{
  g_autofree char *priority = copy_attribute (element, "Priority", "0");
  g_autofree char *hint =
    copy_attribute (element, "HintOperator", g_str_equal (element->name, "HintTag") ? "Callee" : "None");
  g_autofree char *only_module = copy_attribute (element, "OnlyShowModule", "true");
  gint64 number;

  if (!g_ascii_string_to_signed (priority, 10, G_MININT32, G_MAXINT32, &number, NULL))
    return refuse (element, _ ("Priority must be a whole number"), error);
  rule->priority = (gint32) number;

  rule->hint = g_ascii_strcasecmp (hint, "Callee") == 0   ? GB_HINT_CALLEE
               : g_ascii_strcasecmp (hint, "Caller") == 0 ? GB_HINT_CALLER
                                                          : GB_HINT_NONE;
  if (rule->hint == GB_HINT_NONE && g_ascii_strcasecmp (hint, "None") != 0)
    return refuse (element, _ ("HintOperator must be Callee or Caller"), error);

  rule->hint_has_function = g_ascii_strcasecmp (only_module, "false") == 0 || g_str_equal (only_module, "0");
  if (!rule->hint_has_function && g_ascii_strcasecmp (only_module, "true") != 0 &&
      !g_str_equal (only_module, "1"))
    return refuse (element, _ ("OnlyShowModule must be true or false"), error);
  return TRUE;
}

static gboolean
add_entry_point (GbStackTags *tags, const GbElement *element, const GbTagRule *settings, GError **error)
{
  g_autofree char *module = copy_attribute (element, "Module", "");
  g_autofree char *function = copy_attribute (element, "Method", "*");
  g_autofree char *lower = g_utf8_strdown (module, -1);

  if (*module == '\0')
    return refuse (element, _ ("an Entrypoint needs a Module; \"*\" stands for all"), error);
  /* Real files have these in a nameless tag, to say that a frame is none of its children. */
  if (*settings->tag == '\0')
    return TRUE;

  GbTagRule *rule = g_memdup2 (settings, sizeof *settings);

  rule->tag = g_strdup (settings->tag);
  rule->module = g_pattern_spec_new (lower);
  rule->function = function[strspn (function, "*")] != '\0' ? g_pattern_spec_new (function) : NULL;
  g_ptr_array_add (tags->rules, rule);
  return TRUE;
}

static gboolean
is_tag (const GbElement *element)
{
  return g_str_equal (element->name, "Tag") || g_str_equal (element->name, "HintTag");
}

static gboolean
add_tag (GbStackTags *tags, const GbElement *element, const char *parent_path, GError **error)
{
  g_autofree char *name = copy_attribute (element, "Name", "");
  g_autofree char *path =
    g_strconcat (parent_path, *parent_path != '\0' && *name != '\0' ? GB_TAG_SEPARATOR : "", name, NULL);
  GbTagRule settings = { path, .file = tags->n_files };

  if (strlen (path) > MAX_TAG_BYTES)
    return refuse (element, _ ("the name of the tag is too long"), error);
  if (!read_settings (element, &settings, error))
    return FALSE;
  for (guint i = 0; i < element->children->len; i++)
    {
      const GbElement *child = element->children->pdata[i];

      if (is_tag (child) && !add_tag (tags, child, path, error))
        return FALSE;
      if (g_ascii_strcasecmp (child->name, "Entrypoint") == 0 &&
          !add_entry_point (tags, child, &settings, error))
        return FALSE;
    }
  return TRUE;
}

static int
compare_precedence (gconstpointer a, gconstpointer b)
{
  const GbTagRule *left = *(GbTagRule *const *) a, *right = *(GbTagRule *const *) b;

  return left->file != right->file ? GB_COMPARE (right->file, left->file)
                                   : GB_COMPARE (right->priority, left->priority);
}

gboolean
gb_stack_tags_add_data (GbStackTags *tags, const char *data, gsize size, GError **error)
{
  g_autoptr (GbElement) root = gb_element_parse (data, size, error);
  guint n_rules = tags->rules->len;

  if (root == NULL)
    return FALSE;
  if (!is_tag (root))
    return refuse (root, _ ("not a stack tags file: it does not start with a Tag"), error);
  if (!add_tag (tags, root, "", error))
    {
      g_ptr_array_set_size (tags->rules, (int) n_rules);
      return FALSE;
    }
  tags->n_files++;
  g_ptr_array_sort (tags->rules, compare_precedence); /* it is stable */
  return TRUE;
}

gboolean
gb_stack_tags_add_file (GbStackTags *tags, const char *path, GError **error)
{
  g_autoptr (GbFile) file = gb_file_open (path, error);

  if (file == NULL)
    return FALSE;
  if (gb_file_get_size (file) > MAX_FILE_BYTES)
    {
      g_set_error (error, GB_ERROR, GB_ERROR_PROFILE, _ ("%s: too large for a stack tags file"),
                   gb_file_get_name (file));
      return FALSE;
    }

  gsize size = gb_file_get_size (file);
  g_autofree char *data = g_malloc (size + 1);

  if (!gb_file_read (file, 0, data, size, error))
    return FALSE;
  if (gb_stack_tags_add_data (tags, data, size, error))
    return TRUE;
  g_prefix_error (error, "%s: ", gb_file_get_name (file));
  return FALSE;
}

guint
gb_stack_tags_count_rules (const GbStackTags *tags)
{
  return tags->rules->len;
}

GPtrArray *
gb_stack_tags_list_rules (const GbStackTags *tags, const char *module)
{
  g_autofree char *lower = g_utf8_strdown (module, -1);
  GPtrArray *rules = g_ptr_array_new ();

  for (guint i = 0; i < tags->rules->len; i++)
    {
      GbTagRule *rule = tags->rules->pdata[i];

      if (g_pattern_spec_match_string (rule->module, lower))
        g_ptr_array_add (rules, rule);
    }
  return rules;
}

gboolean
gb_tag_rule_accepts (const GbTagRule *rule, const char *function)
{
  return rule->function == NULL ||
         (function != NULL && g_pattern_spec_match_string (rule->function, function));
}
