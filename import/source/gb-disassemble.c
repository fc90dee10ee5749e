#include "import/source/gb-disassemble.h"

#include <capstone.h>
#include <glib/gi18n.h>
#include <gmodule.h>

#include "model/base/gb-sort.h"

#define LIBRARY "libcapstone.so." G_STRINGIFY (CS_API_MAJOR)
#define MOST_NAMED_TARGETS 4096

#define FUNCTIONS(X) X (open) X (close) X (option) X (malloc) X (free) X (disasm_iter)
#define DECLARE(name) __typeof__ (cs_##name) *(name);
#define LOAD(name) is_whole = is_whole && g_module_symbol (module, "cs_" #name, (gpointer *) &capstone.name);

typedef struct
{
  FUNCTIONS (DECLARE)
} Capstone;

typedef struct
{
  GbListing *listing;
  GbBinary *binary;
  const Capstone *capstone;
  csh handle;
  GArray *targets; /* outside the function, for each instruction; may be GB_NULL */
} Decoder;

/* Its tables take milliseconds to load, which every other command is spared. */
static gpointer
load_capstone (gpointer data)
{
  static Capstone capstone;
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gboolean is_whole = module != NULL;

  FUNCTIONS (LOAD)
  return is_whole ? &capstone : NULL;
}

/* Where a call or a jump leads, or the slot that it reads that from; else GB_NULL. */
static gint64
find_target (const Decoder *decoder, const cs_insn *insn)
{
  const cs_detail *detail = insn->detail;
  gboolean branches = decoder->binary->machine == GB_MACHINE_ARM64 && insn->id == ARM64_INS_BL;

  for (guint i = 0; i < detail->groups_count; i++)
    branches |= detail->groups[i] == CS_GRP_JUMP || detail->groups[i] == CS_GRP_CALL;
  if (!branches)
    return GB_NULL;
  if (decoder->binary->machine == GB_MACHINE_ARM64)
    {
      const cs_arm64_op *last = &detail->arm64.operands[MAX (detail->arm64.op_count, 1) - 1];

      return detail->arm64.op_count > 0 && last->type == ARM64_OP_IMM ? last->imm : GB_NULL;
    }

  const cs_x86_op *operand = &detail->x86.operands[0];

  if (detail->x86.op_count == 1 && operand->type == X86_OP_IMM)
    return operand->imm;
  if (detail->x86.op_count != 1 || operand->type != X86_OP_MEM || operand->mem.index != X86_REG_INVALID)
    return GB_NULL;
  return operand->mem.base == X86_REG_RIP ? (gint64) (insn->address + insn->size) + operand->mem.disp
         : operand->mem.base == X86_REG_INVALID
           ? (gint64) ((guint32) operand->mem.disp - decoder->binary->base)
           : GB_NULL;
}

static void
decode_run (const Decoder *decoder, guint32 first, guint32 size)
{
  g_autoptr (GBytes) bytes = decoder->binary->read (decoder->binary, first, size);
  cs_insn *insn = (decoder->capstone->malloc) (decoder->handle);
  size_t left;
  const guint8 *code = g_bytes_get_data (bytes, &left);

  for (uint64_t address = first; left > 0;)
    {
      GbInstruction instruction = { address, MIN (decoder->binary->machine == GB_MACHINE_ARM64 ? 4 : 1, left),
                                    .jump = GB_NULL };
      gint64 target = GB_NULL;

      if (decoder->capstone->disasm_iter (decoder->handle, &code, &left, &address, insn))
        {
          instruction.size = insn->size;
          instruction.text = g_strchomp (g_strjoin (" ", insn->mnemonic, insn->op_str, NULL));
          target = find_target (decoder, insn);
        }
      else
        {
          /* Such as a table of jumps. */
          instruction.text = g_strdup ("(data)");
          code += instruction.size;
          left -= instruction.size;
          address += instruction.size;
        }
      if ((guint64) target <= G_MAXUINT32 && gb_listing_find_symbol (decoder->listing, target) != NULL &&
          !g_str_equal (insn->mnemonic, "call") && !g_str_equal (insn->mnemonic, "bl"))
        instruction.jump = target;
      target = (guint64) target <= G_MAXUINT32 && instruction.jump == GB_NULL ? target : GB_NULL;
      g_array_append_val (decoder->listing->instructions, instruction);
      g_array_append_val (decoder->targets, target);
    }
  (decoder->capstone->free) (insn, 1);
}

static void
name_targets (const Decoder *decoder)
{
  const gint64 *targets = (gconstpointer) decoder->targets->data;
  guint64 keys[MOST_NAMED_TARGETS];
  guint32 places[MOST_NAMED_TARGETS];
  guint32 offsets[MOST_NAMED_TARGETS];
  guint count = 0;

  for (guint i = 0; i < decoder->targets->len && count < MOST_NAMED_TARGETS; i++)
    if (targets[i] != GB_NULL)
      {
        places[count] = i;
        keys[count++] = targets[i];
      }
  if (count == 0)
    return;

  g_autofree char **names = g_new0 (char *, count);

  gb_sort_by_key (keys, places, count);
  for (guint i = 0; i < count; i++)
    offsets[i] = keys[i];
  decoder->binary->name (decoder->binary, offsets, count, names);
  for (guint i = 0; i < count; i++)
    if (names[i] != NULL)
      {
        char **text = &g_array_index (decoder->listing->instructions, GbInstruction, places[i]).text;
        g_autofree char *bare = *text;

        *text = g_strdup_printf ("%s <%s>", bare, names[i]);
        g_free (names[i]);
      }
}

static void
decode_function (const Decoder *decoder)
{
  const GbListing *listing = decoder->listing;
  const guint32 *offsets = (gconstpointer) listing->offsets->data;

  for (guint first = 0, end; first < listing->offsets->len; first = MAX (end, first + 1))
    {
      for (end = first; end < listing->offsets->len && offsets[end] - offsets[first] == end - first &&
                        g_strcmp0 (listing->symbols->symbols[end].function, listing->costs->function) == 0;)
        end++;
      if (end > first)
        decode_run (decoder, offsets[first], end - first);
    }
  name_targets (decoder);
}

/* A sample in the middle of an instruction shows that the code is not what ran. */
static gboolean
fits_samples (const GbListing *listing)
{
  g_auto (GbIdMap) starts = { 0 };
  guint n_fitting = 0;
  guint n_sampled = 0;

  for (guint i = 0; i < listing->instructions->len; i++)
    *gb_id_map_slot (&starts, g_array_index (listing->instructions, GbInstruction, i).offset) = TRUE;
  for (guint i = 0; i < listing->costs->sites->len; i++)
    if (g_array_index (listing->costs->sites, GbCodeSite, i).is_self)
      {
        n_sampled++;
        n_fitting += gb_id_map_get (&starts, g_array_index (listing->costs->sites, GbCodeSite, i).offset);
      }
  return n_fitting == n_sampled;
}

void
gb_disassemble (GbListing *listing, GbBinary *binary)
{
  static GOnce once = G_ONCE_INIT;
  g_autoptr (GArray) targets = g_array_new (FALSE, FALSE, sizeof (gint64));
  Decoder decoder = { listing, binary, g_once (&once, load_capstone, NULL), .targets = targets };

  if (decoder.capstone == NULL)
    listing->code_note =
      g_strdup_printf (_ ("The disassembly needs the library %s, which is not installed."), LIBRARY);
  else if (binary->machine == GB_MACHINE_OTHER ||
           (decoder.capstone->open) (binary->machine == GB_MACHINE_ARM64 ? CS_ARCH_ARM64 : CS_ARCH_X86,
                                     binary->machine == GB_MACHINE_ARM64 ? CS_MODE_ARM
                                     : binary->machine == GB_MACHINE_X64 ? CS_MODE_64
                                                                         : CS_MODE_32,
                                     &decoder.handle) != CS_ERR_OK)
    listing->code_note = g_strdup (_ ("Only the code of x86, x64 and ARM64 can be disassembled."));
  else
    {
      decoder.capstone->option (decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
      decode_function (&decoder);
      (decoder.capstone->close) (&decoder.handle);
      if (listing->instructions->len == 0)
        listing->code_note = g_strdup (_ ("No symbols tell where this function’s code lies."));
      else if (!fits_samples (listing))
        listing->code_note =
          g_strdup (_ ("Some samples lie inside an instruction, so this binary may be from another build."));
    }
}
