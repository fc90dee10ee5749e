#include "model/trace/gb-tagger.h"

#include "model/base/gb-id-map.h"

/* Like the names of columns, these are not translated: filters in profiles refer to them. */
#define UNTAGGED "Other"
#define UNKNOWN "?"

/* Numbers texts from 1. */
typedef struct
{
  GPtrArray *texts;
  GHashTable *numbers;
} Names;

struct GbTagger
{
  GbStackTags *tags;
  Names tag_names, modules, functions;
  GPtrArray *module_rules;        /* by a module's number */
  GbIdMap by_module, by_function; /* from a tag and a module or function to the tag below it */
};

static Names
new_names (const char *zeroth)
{
  Names names = { g_ptr_array_new_with_free_func (g_free), g_hash_table_new (g_str_hash, g_str_equal) };

  g_ptr_array_add (names.texts, g_strdup (zeroth));
  return names;
}

static void
clear_names (Names *names)
{
  g_hash_table_unref (names->numbers);
  g_ptr_array_unref (names->texts);
}

static guint32
intern (Names *names, const char *text)
{
  guint32 number = GPOINTER_TO_UINT (g_hash_table_lookup (names->numbers, text));

  if (number == 0)
    {
      number = names->texts->len;
      g_ptr_array_add (names->texts, g_strdup (text));
      g_hash_table_insert (names->numbers, names->texts->pdata[number], GUINT_TO_POINTER (number));
    }
  return number;
}

GbTagger *
gb_tagger_new (GbStackTags *tags)
{
  GbTagger *tagger = g_new0 (GbTagger, 1);

  tagger->tags = gb_stack_tags_ref (tags);
  tagger->tag_names = new_names (UNTAGGED);
  tagger->modules = new_names (UNKNOWN);
  tagger->functions = new_names (UNKNOWN);
  tagger->module_rules = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_ptr_array_add (tagger->module_rules, g_ptr_array_new ());
  return tagger;
}

void
gb_tagger_free (GbTagger *tagger)
{
  clear_names (&tagger->tag_names);
  clear_names (&tagger->modules);
  clear_names (&tagger->functions);
  g_ptr_array_unref (tagger->module_rules);
  gb_id_map_clear (&tagger->by_module);
  gb_id_map_clear (&tagger->by_function);
  gb_stack_tags_unref (tagger->tags);
  g_free (tagger);
}

GbTagFrame
gb_tagger_match (GbTagger *tagger, const char *module, const char *function)
{
  const char *module_name = module != NULL ? module : UNKNOWN;
  GbTagFrame frame = { .module = intern (&tagger->modules, module_name),
                       .function = function != NULL ? intern (&tagger->functions, function) : 0 };

  if (frame.module == tagger->module_rules->len)
    g_ptr_array_add (tagger->module_rules, gb_stack_tags_list_rules (tagger->tags, module_name));

  const GPtrArray *rules = tagger->module_rules->pdata[frame.module];

  for (guint i = 0; i < rules->len; i++)
    if (gb_tag_rule_accepts (rules->pdata[i], function))
      {
        frame.rule = rules->pdata[i];
        frame.tag = intern (&tagger->tag_names, frame.rule->tag);
        break;
      }
  return frame;
}

static guint32
extend (GbTagger *tagger, GbIdMap *known, guint32 tag, const Names *parts, guint32 part)
{
  guint32 *extended = gb_id_map_slot (known, gb_id_pair (tag, part));

  if (*extended == GB_NO_TAG)
    {
      g_autofree char *name =
        g_strconcat (gb_tagger_get_name (tagger, tag), GB_TAG_SEPARATOR, parts->texts->pdata[part], NULL);

      *extended = intern (&tagger->tag_names, name);
    }
  return *extended;
}

static guint32
apply_hint (GbTagger *tagger, const GbTagFrame *entry_point, const GbTagFrame *neighbour)
{
  guint32 tag = extend (tagger, &tagger->by_module, entry_point->tag, &tagger->modules, neighbour->module);

  return entry_point->rule->hint_has_function
           ? extend (tagger, &tagger->by_function, tag, &tagger->functions, neighbour->function)
           : tag;
}

/* Among equal priorities, the frame nearest the leaf wins. */
static void
offer (GbTagState *state, guint32 tag, gint32 priority)
{
  state->frame_tag = tag;
  if (state->stack_tag == GB_NO_TAG || priority >= state->priority)
    {
      state->stack_tag = tag;
      state->priority = priority;
    }
}

GbTagState
gb_tagger_step (GbTagger *tagger, GbTagState parent, const GbTagFrame *frame)
{
  GbTagState state = { parent.stack_tag, GB_NO_TAG, parent.priority, *frame };
  const GbTagFrame *caller = &parent.frame;

  if (caller->rule != NULL && caller->rule->hint == GB_HINT_CALLEE)
    offer (&state, apply_hint (tagger, caller, frame), caller->rule->priority);
  if (frame->rule != NULL)
    {
      gboolean names_caller = frame->rule->hint == GB_HINT_CALLER && caller->module != 0;

      offer (&state, names_caller ? apply_hint (tagger, frame, caller) : frame->tag, frame->rule->priority);
    }
  return state;
}

const char *
gb_tagger_get_name (const GbTagger *tagger, guint32 tag)
{
  return tagger->tag_names.texts->pdata[tag];
}

guint32
gb_tagger_count_tags (const GbTagger *tagger)
{
  return tagger->tag_names.texts->len;
}
