# One resource with a set of `size` nested blocks, half of which differ only in an unknown id.
# The provider is the fixture in tests/providers/shapes: real ones are quadratic in this themselves.
terraform {
  required_providers {
    shapes = { source = "registry.terraform.io/tuff/shapes" }
  }
}

variable "size" {
  type = number
}

resource "terraform_data" "member" {
  count = var.size / 2
}

resource "shapes_legacy" "group" {
  dynamic "unordered" {
    for_each = terraform_data.member
    content {
      name = unordered.value.id
    }
  }

  dynamic "unordered" {
    for_each = terraform_data.member
    content {
      name  = "fixed"
      size  = unordered.key
      zones = ["a", "b"]
    }
  }
}
