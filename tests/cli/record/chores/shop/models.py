# Django has no type annotations.
# mypy: ignore-errors
from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=80, unique=True)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self):
        return self.name


class Supplier(Named):
    pass


class Product(Named):
    slug = models.SlugField()
    price = models.DecimalField(max_digits=8, decimal_places=2)
    aisle = models.CharField(max_length=20, choices={"garden": "Garden", "kitchen": "Kitchen", "office": "Office"})
    on_sale_from = models.DateField()
    supplier = models.ForeignKey(Supplier, models.PROTECT, null=True, blank=True)


class Manual(Named):
    file = models.FileField()
