"""Operations that span the layers."""
