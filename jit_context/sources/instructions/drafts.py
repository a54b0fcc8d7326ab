from jit_context.sources.instructions.first_format import own_text as body_of

__all__ = ["body_of"]
